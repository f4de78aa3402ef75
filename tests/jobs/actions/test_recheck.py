import pytest

from jobs.actions.cancel import cancel
from jobs.actions.recheck import recheck
from jobs.models import Status
from sumeboard.accounts.models import Project
from sumeboard.web.problems import NotFound
from tests.jobs.steps import assert_paid_once_and_collected, fresh, hold_in_doubt, send


def test_it_reads_sume_at_once(make_job, sandbox, engine, clock, creator):
    sandbox.switches.poll_hint = 60
    job = send(make_job(), sandbox)
    clock.shift(10)
    answer = recheck(creator, job.uuid)
    assert (answer.job.status, answer.message) == (Status.COMPLETED, "Sume says: done.")
    assert len(answer.job.outputs) == 1


def test_it_reads_a_job_at_most_once_a_second(make_job, sandbox, engine, clock, creator, manager):
    job = send(make_job(), sandbox)
    for actor in (creator, manager, creator):
        recheck(actor, job.uuid)
    assert sandbox.calls["status"] == 1
    clock.shift(1)
    recheck(creator, job.uuid)
    assert sandbox.calls["status"] == 2


@pytest.mark.parametrize("fault", ["job_not_found", "html", "unknown_state"])
def test_a_failed_read_is_reported_and_changes_nothing(make_job, sandbox, engine, creator, fault):
    job = send(make_job(), sandbox)
    sandbox.inject("status", fault)
    answer = recheck(creator, job.uuid)
    assert answer.job.status == job.status
    assert "checked again" in answer.message


def test_it_does_not_send_a_waiting_job(make_job, sandbox, creator):
    job = make_job()
    sandbox.calls.clear()
    assert recheck(creator, job.uuid).job.status == Status.WAITING
    assert not sandbox.calls


def test_it_looks_up_an_unsettled_job(make_job, sandbox, engine, clock, creator):
    job = send(make_job(), sandbox, "drop", after=True)
    clock.shift(10)
    assert recheck(creator, job.uuid).job.status == Status.COMPLETED
    assert len(sandbox.charges()) == sandbox.calls["submit"] == 1


@pytest.mark.parametrize(("list_allowed", "words"), [(True, "does not list"), (False, "still unknown")])
def test_finding_nothing_neither_sends_nor_clears_a_send(
    make_job, sandbox, engine, clock, creator, list_allowed, words
):
    sandbox.switches.list_allowed = list_allowed
    job = send(make_job(), sandbox, "drop")
    clock.shift(120)
    assert words in recheck(creator, job.uuid).message
    assert (fresh(job).status, job.may_resend, sandbox.calls["submit"]) == (Status.SUBMITTING, False, 1)


def test_it_recovers_an_abandoned_jobs_result(make_job, sandbox, engine, manager):
    job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
    cancel(manager, job.uuid, accept_charge=True)
    sandbox.switches.list_allowed = True
    recheck(manager, job.uuid)
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_another_projects_job_does_not_exist(make_job, member):
    with pytest.raises(NotFound):
        recheck(member("outsider", project=Project.objects.create(name="Other")), make_job().uuid)
