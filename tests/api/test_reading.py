import pytest

from jobs.models import CatalogueModel, Job, Submission
from sumeboard.accounts.actions import issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, User
from tests.jobs.sume import rows

pytestmark = [pytest.mark.urls("sumeboard.api.urls"), pytest.mark.django_db]


@pytest.fixture
def member(client):
    """The client carries this member's token."""
    user = User.objects.create_user("designer")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(Actor(user), user, 'Script')[1]}"
    return Membership.objects.create(user=user, project=Project.objects.create(name="Spring"))


def store(user, project, count):
    model, _ = CatalogueModel.objects.get_or_create(id="painter", router="image", defaults={"row": rows.PAINTER})
    submission = Submission.objects.create(user=user, project=project, key=project.name)
    shared = {"submission": submission, "project": project, "user": user, "model": model, "input": {}}
    return [str(Job.objects.create(quote_micros=6000, **shared)) for _ in range(count)]


def test_pages_cover_every_job_once_newest_first(client, member):
    ids = store(member.user, member.project, 3)
    first = client.get("/jobs", {"limit": 2, "status": "waiting"}).json()
    last = client.get("/jobs", {"limit": 2, "cursor": first["next_cursor"]}).json()
    assert [job["id"] for job in first["items"] + last["items"]] == ids[::-1]
    assert last["next_cursor"] is None
    assert (first["items"][0]["quote_usd"], first["items"][0]["cost_usd"]) == ("0.006", None)
    assert client.get("/jobs", {"status": "held"}).json()["items"] == []


def test_another_projects_job_does_not_exist(client, member):
    [theirs] = store(member.user, Project.objects.create(name="Autumn"), 1)
    assert client.get("/jobs").json()["items"] == []
    assert client.get(f"/jobs/{theirs}").status_code == 404
    assert [project["name"] for project in client.get("/projects").json()["items"]] == ["Spring"]


@pytest.mark.parametrize(
    "query", [{"limit": 201}, {"status": "done"}, {"model": "\x00"}, {"project": 2**70}, {"cursor": "x"}]
)
def test_a_bad_query_names_its_field(client, member, query):
    response = client.get("/jobs", query)
    assert (response.status_code, list(response.json()["error"]["fields"])) == (422, list(query))


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/jobs", 401, "unauthorized"),
        ("PUT", "/jobs", 405, "method_not_allowed"),
        ("POST", "/x", 404, "not_found"),
    ],
)
def test_every_refusal_has_one_shape(client, method, path, status, code):
    response = client.generic(method, path)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


def test_a_crash_reveals_nothing(client, member, monkeypatch):
    monkeypatch.setattr(Actor, "projects", lambda *_: 1 / 0)
    response = client.get("/projects")
    assert (response.status_code, response.json()["error"]["code"]) == (500, "internal_error")
    assert "division" not in response.text
