from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project


def test_pages_cover_every_job_once_newest_first(api, make_job):
    ids = [str(make_job().uuid) for _ in range(3)]
    first = api.get("/jobs", {"limit": 2, "status": "waiting"}).json()
    last = api.get("/jobs", {"limit": 2, "cursor": first["next_cursor"]}).json()
    assert [job["id"] for job in first["items"] + last["items"]] == ids[::-1]
    assert last["next_cursor"] is None
    assert first["items"][0]["cost_usd"] is None
    assert api.get("/jobs", {"status": "held"}).json()["items"] == []


def test_days_are_whole_and_in_the_sites_time_zone(api, make_job, settings, time_machine):
    settings.TIME_ZONE = "Asia/Seoul"
    time_machine.move_to(datetime(2027, 3, 1, 14, 59, 59, 500_000, tzinfo=UTC), tick=False)
    late = str(make_job().uuid)
    time_machine.shift(0.5)
    early = str(make_job().uuid)

    for path in ("/jobs", "/spend/jobs"):
        for day, job in (("2027-03-01", late), ("2027-03-02", early)):
            found = api.get(path, {"since": day, "until": day, "user": "designer"}).json()["items"]
            assert [each["id"] for each in found] == [job]
        assert api.get(path, {"user": "nobody"}).json()["items"] == []
        assert list(api.get(path, {"since": "2027-03-02", "until": "2027-03-01"}).json()["error"]["fields"]) == [
            "until"
        ]


def test_a_list_makes_no_query_per_job(api, make_job, engine, django_assert_num_queries):
    for _ in range(4):
        make_job()
    engine.finish()
    with CaptureQueriesContext(connection) as for_one:
        api.get("/jobs", {"limit": 1})
    with django_assert_num_queries(len(for_one)):
        api.get("/jobs")


def test_another_projects_job_does_not_exist(api, member, make_job):
    theirs = make_job(actor=member("outsider", project=Project.objects.create(name="Autumn"))).uuid
    assert api.get("/jobs").json()["items"] == []
    assert api.get(f"/jobs/{theirs}").status_code == 404
    assert {api.post(f"/jobs/{theirs}/{action}").status_code for action in ("recheck", "cancel", "resume")} == {404}
    assert api.post("/jobs/wait", {"ids": [str(theirs)]}).status_code == 404
    assert [project["name"] for project in api.get("/projects").json()["items"]] == ["General"]


def test_models_say_what_they_take(api, catalogue):
    models = {model["id"]: model for model in api.get("/models").json()["items"]}
    assert api.get("/models/pretend/linocut").json() == models["pretend/linocut"]
    assert {model["kind"] for model in api.get("/models", {"kind": "video"}).json()["items"]} == {"video"}
    assert "prompt" in models["aurora-2"]["input_schema"]["required"]


@pytest.mark.parametrize(
    "query",
    [
        {"limit": 201},
        {"status": "done"},
        {"model": "\x00"},
        {"project": 2**70},
        {"cursor": "x"},
        {"cursor": "9" * 30},
        {"since": "0001-01-01"},
        {"until": "9999-12-31"},
        {"projet": 1},
        {"project": [1, 2]},
    ],
)
def test_a_bad_query_names_its_field(api, query):
    response = api.get("/jobs", query)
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
    response = client.generic(method, f"/api/v1{path}")
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


def test_a_crash_reveals_nothing(api, monkeypatch):
    monkeypatch.setattr(Actor, "projects", lambda *_: 1 / 0)
    response = api.get("/projects")
    assert (response.status_code, response.json()["error"]["code"]) == (500, "internal_error")
    assert "division" not in response.text
