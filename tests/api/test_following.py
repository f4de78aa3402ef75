import pytest

from jobs.models import Job, Workspace
from tests.api.conftest import Api


@pytest.mark.parametrize("body", ["", {}])
def test_cancel_before_sending_is_free_with_or_without_a_body(api, make_job, engine, sandbox, body):
    answer = api.post(f"/jobs/{make_job().uuid}/cancel", body).json()
    engine.finish()
    assert (answer["status"], answer["cost_usd"], sandbox.charges()) == ("canceled", "0.00", [])


def test_recheck_shows_the_ending_and_a_late_cancel_is_refused(api, make_job, engine, clock, sandbox):
    sandbox.switches.render_seconds = 30
    job = make_job()
    engine.run(3)
    late = api.post(f"/jobs/{job.uuid}/cancel")
    assert (late.status_code, late.json()["error"]["code"]) == (409, "too_late")
    clock.shift(60)
    assert api.post(f"/jobs/{job.uuid}/recheck").json()["status"] == "completed"
    assert len(sandbox.charges()) == 1


def test_a_held_job_says_what_to_do_and_a_manager_resumes_it(api, manager, make_job, engine, sandbox):
    sandbox.switches.balance_usd_micros = 0
    job = make_job()
    engine.run(2)
    held = api.get(f"/jobs/{job.uuid}").json()
    assert held["status"] == "held"
    assert "Nothing was charged. Top up" in held["error"]["message"]

    sandbox.switches.balance_usd_micros = 10**9
    assert api.post(f"/jobs/{job.uuid}/resume").status_code == 403
    assert Api(manager).post(f"/jobs/{job.uuid}/resume").json()["status"] == "waiting"
    engine.finish(job)
    assert (job.status, len(sandbox.charges()), Workspace.load().paused_at) == ("completed", 1, None)
    assert Api(manager).post(f"/jobs/{job.uuid}/resume").status_code == 409


@pytest.mark.parametrize(("action", "status"), [("cancel", "canceled"), ("resume", "waiting")])
def test_a_possible_charge_needs_consent_in_so_many_words(manager, make_job, engine, sandbox, clock, action, status):
    sandbox.inject("submit", "timeout")
    job = make_job()
    engine.step()
    clock.shift(4000)
    engine.run(5)
    api, path = Api(manager), f"/jobs/{job.uuid}/{action}"
    assert api.post(path).json()["error"]["code"] == "consent_required"
    assert list(api.post(path, {"accept_charge": "yes"}).json()["error"]["fields"]) == ["accept_charge"]
    assert Job.objects.get().status == "held"
    assert api.post(path, {"accept_charge": True}).json()["status"] == status
