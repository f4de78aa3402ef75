"""What the pages' banners, job buttons and manager's tools do, done by a script."""

from decimal import Decimal

import pytest
from django.utils import timezone

from jobs import restores, upstream
from jobs.models import Job
from sumeboard.accounts import inbox
from sumeboard.accounts.models import Membership, Project, Role
from tests.api.conftest import Api
from tests.jobs.steps import send
from tests.library.media import uploaded


def test_an_ended_job_is_run_again_once(api, make_job, engine, sandbox):
    path = f"/jobs/{make_job().uuid}/again"
    assert api.post(path).json()["error"]["code"] == "job_not_ended"
    engine.finish()

    assert api.post(path, {"max_usd": "0.001"}).json()["error"]["code"] == "price_over_limit"
    answers = [api.post(path, key=key) for key in ("", "again", "again")]
    engine.finish()
    assert [answer.status_code for answer in answers] == [400, 202, 200]
    assert len(sandbox.charges()) == 2


def test_events_are_ours_unless_sume_is_asked(api, make_job, engine):
    path = f"/jobs/{make_job().uuid}/events"
    engine.finish()
    ours, both = api.get(path).json()["items"], api.get(path, {"ask_sume": True}).json()["items"]
    assert (ours[0]["message"], ours[0]["by"]) == ("Created.", "designer")
    assert [{event["source"] for event in events} for events in (ours, both)] == [{"Sumeboard"}, {"Sumeboard", "Sume"}]


def test_a_pause_is_explained_and_a_manager_lifts_it(api, manager, make_job, engine, sandbox):
    job = send(make_job(), sandbox, "insufficient_funds")
    pause = api.get("/site").json()["pause"]
    assert (pause["waiting_jobs"], pause["may_resume"]) == (1, False)
    assert api.post("/site/resume").status_code == 403

    assert Api(manager).post("/site/resume").json()["pause"] is None
    engine.finish(job)
    assert (job.status, len(sandbox.charges())) == ("completed", 1)


def test_a_risen_price_is_accepted_only_at_the_total_seen(api, make_job, engine, sandbox, clock):
    job = make_job()
    clock.shift(3600)
    sandbox.switches.price_factor = 2
    engine.finish()
    rise = api.get("/site").json()["price_rise"]
    assert Decimal(rise["to_usd"]) == 2 * Decimal(rise["from_usd"])

    assert api.post("/site/accept-prices", {"max_usd": rise["from_usd"]}).json()["error"]["code"] == "price_over_limit"
    assert api.post("/site/accept-prices", {"max_usd": rise["to_usd"]}).json()["price_rise"] is None
    engine.finish(job)
    assert (job.status, len(sandbox.charges())) == ("completed", 1)


@pytest.mark.parametrize(("choice", "status", "charges"), [("send", "completed", 1), ("cancel", "canceled", 0)])
def test_a_manager_decides_on_jobs_that_a_restore_held(manager, make_job, engine, sandbox, choice, status, charges):
    job, script = make_job(), Api(manager)
    restores.hold_everything(timezone.now(), upstream.sume().identity)
    engine.clock.shift(3600)
    assert script.get("/site").json()["restored"]["jobs"] == 1
    assert script.post("/site/restored-jobs", {"choice": choice}).json()["error"]["code"] == "consent_required"

    assert script.post("/site/restored-jobs", {"choice": choice, "accept_charge": True}).json()["restored"] is None
    engine.finish(job)
    assert (job.status, len(sandbox.charges())) == (status, charges)


def test_a_creator_cancels_only_their_own_unsent_jobs(api, manager, make_job):
    _, theirs = make_job(), make_job(actor=manager)
    assert api.post("/jobs/cancel-unsent").json() == {"count": 1}
    assert list(Job.objects.unsent()) == [theirs]


def test_a_move_takes_the_spend_along_and_is_audited(api, manager, make_job):
    job, pitch, script = make_job(), Project.objects.create(name="Pitch"), Api(manager)
    Membership.objects.create(user=manager.user, project=pitch, role=Role.MANAGER)
    move = {"ids": [job.uuid], "project": pitch.pk, "reason": "Wrong project"}
    assert api.post("/jobs/move", move).status_code == 422
    assert script.post("/jobs/move", move).json() == {"count": 1}

    [row] = script.get("/spend", {"project": pitch.pk, "by": "person"}).json()["items"]
    assert row["key"] == "designer"
    [entry] = script.get("/audit", {"project": pitch.pk, "topic": "books", "user": "producer"}).json()["items"]
    assert entry["what"].endswith("Wrong project")
    assert api.get("/audit").json()["items"] == []


def test_the_inbox_is_read_one_by_one_or_up_to_a_notice(api, creator, project):
    for title in ("first", "second", "third"):
        inbox.notify([creator.user], key=title, title=title, body="", path="/", project_id=project.pk)

    def unread():
        return {notice["title"]: notice["id"] for notice in api.get("/inbox", {"unread": True}).json()["items"]}

    assert api.post("/inbox/read", {"newest": unread()["first"]}).status_code == 204
    assert api.post(f"/inbox/{unread()['third']}/read").json()["read_at"]
    assert list(unread()) == ["second"]


def test_a_statement_is_issued_as_previewed_and_only_once(api, administrator, project, make_job, engine, sandbox):
    make_job()
    engine.finish()
    script, today = Api(administrator), str(timezone.localdate())
    client = script.post("/clients", {"name": "Bakery"}).json()["id"]
    script.send("PATCH", f"/projects/{project.pk}", {"client": "Bakery"})
    asked = {"client": client, "since": "2020-01-01", "until": today}
    stale = script.get("/statements/preview", asked).json()["seal"]
    assert script.send("PATCH", f"/clients/{client}", {"markup_percent": 100}).json()["markup_percent"] == "100.00"

    assert script.post("/statements", asked | {"seal": stale}).json()["error"]["code"] == "statement_changed"
    seal = script.get("/statements/preview", asked).json()["seal"]
    issued, again = (script.post("/statements", asked | {"seal": seal}).json() for _ in range(2))
    assert Decimal(issued["billed_usd"]) * 100 == 2 * sandbox.charges()[0].captured_cents
    assert script.get("/statements").json()["items"] == [issued] == [again]
    assert (api.get("/statements").json()["items"], api.get(f"/statements/{issued['id']}").status_code) == ([], 404)


@pytest.mark.usefixtures("catalogue")
def test_a_preset_is_checked_saved_used_and_deleted(api, manager):
    preset = {"name": "Square", "model": "aurora-2", "input": {"aspect_ratio": "1:1"}}
    refusal = api.post("/presets", preset | {"input": {"aspect_ratio": ["7:0"], "colour": 1}}).json()["error"]
    assert list(refusal["fields"]) == ["aspect_ratio", "colour"]

    saved = api.post("/presets", preset).json()
    assert (api.get("/presets").json()["items"], Api(manager).get("/presets").json()["items"]) == ([saved], [])
    assert api.post("/jobs", {"model": saved["model"], "input": saved["input"] | {"prompt": "a"}}).status_code == 202
    assert api.send("DELETE", f"/presets/{saved['id']}").status_code == 204
    assert api.get(f"/presets/{saved['id']}").status_code == 404


def test_a_redo_is_priced_first_and_a_retouch_becomes_the_take(api, catalogue, engine):
    orders = [{"model": "aurora-2", "input": {"prompt": prompt}} for prompt in ("#fail", "a kite")]
    batch = api.post("/batches", {"jobs": orders}).json()
    path, (failed, good) = f"/batches/{batch['id']}", batch["jobs"]
    engine.finish()
    offer = api.get(f"{path}/quote", {"which": "failed"}).json()
    assert (offer["jobs_to_make"], offer["total_usd"]) == (1, failed["quote_usd"])

    [result] = api.get(f"/jobs/{good['id']}").json()["outputs"]
    upload = api.client.post("/api/v1/uploads", {"file": uploaded(), "version_of": result["id"]}).json()["id"]
    assert api.post(f"{path}/retouch", {"job": good["id"], "upload": upload}).status_code == 204
    assert [take["id"] for take in api.get(f"{path}/cells").json()["items"][1]["takes"]] == [upload]
