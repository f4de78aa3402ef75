import uuid

import pytest
from django.test import Client

from sumeboard.accounts.models import Project, Role
from sumeboard.library.actions import collections, verdicts
from sumeboard.review.models import Link
from tests.api.conftest import Api
from tests.library.items import result, upload
from tests.review.conftest import Phone


@pytest.fixture
def job(make_job):
    result(job := make_job())
    return job


@pytest.fixture
def shared(api, job):
    return api.post("/review-links", {"job_ids": [str(job.uuid)]}).json()


def shown(api, link):
    return [item["file"]["id"] for item in api.get(f"/review-links/{link['id']}/results").json()["items"]]


def test_a_link_is_made_opened_and_revoked(api, engine, make_job):
    engine.finish(job := make_job())

    made = api.post("/review-links", {"job_ids": [str(job.uuid)]})

    link = made.json()
    assert made.status_code == 201
    assert link["url"].startswith("http://testserver/review/")
    assert link["warning"] == "SUMEBOARD_PUBLIC_URL is not set."
    assert not any(link[name] for name in ("shows_prompts", "shows_costs", "shows_comments", "allows_downloads"))
    assert str(job.outputs[0].uuid) in Client().get(link["url"]).text
    assert [api.client.delete(f"/api/v1/review-links/{link['id']}").status_code for _ in range(2)] == [204, 204]
    assert Client().get(link["url"]).status_code == 404
    assert api.get("/review-links").json()["items"] == [api.get(f"/review-links/{link['id']}").json()]


def test_the_url_is_the_public_one(api, shared, settings):
    settings.PUBLIC_URL = "https://board.example.com"
    link = api.get(f"/review-links/{shared['id']}").json()
    assert (link["url"], link["warning"]) == (f"{settings.PUBLIC_URL}{Link.objects.get().guest_path}", None)


def test_the_list_is_filtered(api, shared):
    found = [api.get("/review-links", {"project": pk}).json()["items"] for pk in (shared["project"], 987)]
    assert found == [[shared], []]


def test_other_sources(api, creator, engine):
    batch = api.post("/batches", {"jobs": [{"model": "aurora-2", "input": {"prompt": "a kite"}}] * 2}).json()
    engine.finish()
    pick = api.get(f"/jobs/{batch['jobs'][1]['id']}").json()["outputs"][0]["id"]
    verdicts.set_verdict(creator, [uuid.UUID(pick)], "picked")
    photo = upload(creator).uuid
    [collection] = collections.add_to_collection(creator, [photo], "Look A")

    given = [{"batch": batch["id"]}, {"collection": collection.pk}, {"file_ids": [str(photo), pick]}]

    found = [shown(api, api.post("/review-links", source).json()) for source in given]
    assert found == [[pick], [str(photo)], [str(photo), pick]]


def test_terms_are_set_and_changed(api, job):
    terms = {"title": "Spring", "days": 3, "passphrase": "by the sea", "shows_costs": True}
    link = api.post("/review-links", {"job_ids": [str(job.uuid)]} | terms).json()
    assert (link["title"], link["has_passphrase"], link["shows_costs"]) == ("Spring", True, True)

    changes = {"passphrase": "", "allows_downloads": True}
    changed = api.client.patch(f"/api/v1/review-links/{link['id']}", changes, "application/json").json()

    assert changed == link | {"has_passphrase": False, "allows_downloads": True}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"job_ids": []}, "job_ids"),
        ({"job_ids": None}, "job_ids"),
        ({"collection": 1}, "collection"),
        ({"days": 366}, "days"),
        ({"title": "a\nb\x07"}, "title"),
        ({"passphrase": "   abc   "}, "passphrase"),
        ({"shows_prompts": "no"}, "shows_prompts"),
        ({"pasphrase": "by the sea"}, "pasphrase"),
    ],
)
def test_bad_input_names_its_field_and_shares_nothing(api, job, body, field):
    refused = api.post("/review-links", {"job_ids": [str(job.uuid)]} | body)
    assert (refused.status_code, list(refused.json()["error"]["fields"])) == (422, [field])
    assert not Link.objects.exists()


def test_every_job_must_be_yours_to_share_and_have_a_result(api, job, make_job, member):
    outsider = Api(member("outsider", project=Project.objects.create(name="Elsewhere")))
    viewer = Api(member("observer", Role.VIEWER))
    asks = [(outsider, [job]), (viewer, [job]), (api, [job, make_job()])]
    answers = [who.post("/review-links", {"job_ids": [str(each.uuid) for each in jobs]}) for who, jobs in asks]
    assert [answer.status_code for answer in answers] == [404, 403, 409]
    assert not Link.objects.exists()


def test_a_viewer_is_not_given_the_url(shared, member):
    assert Api(member("observer", Role.VIEWER)).get("/review-links").json()["items"] == [shared | {"url": None}]


def test_decisions_replies_and_recorded_approvals(api, shared, job, manager):
    asset, path = job.assets.get(), f"/review-links/{shared['id']}"
    phone = Phone(Link.objects.get(), "Client")
    phone.answer(asset, "changes", text="Warmer")
    phone.post("finish")
    assert api.get(path).json()["finished_at"]
    assert api.get(f"{path}/results").json()["items"][0]["decision"]["approved"] is False

    assert api.post(f"{path}/comments", {"file": str(asset.uuid), "text": "It is warm"}).status_code == 201
    word, record = {"name": "Client", "note": "By phone"}, f"/files/{asset.uuid}/decisions"
    assert [who.post(record, word).status_code for who in (api, Api(manager))] == [403, 201]

    said = [(each["name"], each["from_team"], each["text"]) for each in api.get(f"{path}/comments").json()["items"]]
    assert said == [("Client", False, "Warmer"), ("designer", True, "It is warm")]
    decided = [(each["approved"], each["recorded_by"]) for each in api.get(record).json()["items"]]
    assert decided == [(True, "producer"), (False, None)]
