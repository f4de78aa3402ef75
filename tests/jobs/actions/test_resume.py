import pytest

from jobs.actions.notices import pause
from jobs.actions.resume import resume, resume_sending
from jobs.models import Status
from sumeboard.web.problems import Conflict, Forbidden
from tests.jobs.steps import assert_paid_once_and_collected, fresh, hold_in_doubt, send


@pytest.mark.parametrize(
    ("fault", "counter"), [("insufficient_funds", 2), ("api_key_spend_limit_exceeded", 2), ("unauthorized", 1)]
)
def test_only_a_spent_key_is_replaced(make_job, sandbox, engine, manager, fault, counter):
    job, other = send(make_job(), sandbox, fault), make_job()
    resume(manager, job.uuid)
    engine.finish(job, other)
    assert (job.status, other.status) == (Status.COMPLETED, Status.COMPLETED)
    assert sorted(charge.key for charge in sandbox.charges()) == sorted([f"{job.uuid}:{counter}", f"{other.uuid}:1"])


def test_resuming_twice_raises_the_counter_once(make_job, sandbox, engine, manager):
    job = send(make_job(), sandbox, "insufficient_funds")
    resume_sending(manager)
    resume_sending(manager)
    engine.finish()
    assert [charge.key for charge in sandbox.charges()] == [f"{job.uuid}:2"]


def test_the_banner_says_what_is_needed_until_someone_resumes(make_job, sandbox, engine, creator, manager):
    jobs = [send(make_job(), sandbox, "insufficient_funds"), make_job()]
    banner = pause(creator)
    assert (banner.waiting_jobs, banner.needed_micros) == (2, sum(job.reserved_micros for job in jobs))
    assert (banner.may_resume, pause(manager).may_resume) == (False, True)
    with pytest.raises(Forbidden):
        resume_sending(creator)
    resume_sending(manager)
    assert pause(creator) is None


def test_resume_waits_for_the_top_up(make_job, sandbox, engine, manager):
    sandbox.switches.balance_usd_micros = 0
    job = send(make_job(), sandbox)
    with pytest.raises(Conflict, match="Top up"):
        resume_sending(manager)
    assert (fresh(job).status, job.key_counter) == (Status.HELD, 1)
    sandbox.switches.balance_usd_micros = 5_000_000
    resume_sending(manager)
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_resume_waits_for_a_working_key(make_job, sandbox, engine, manager):
    job = make_job()
    sandbox.switches.api_key = "sume_live_rotated"
    send(job, sandbox)
    with pytest.raises(Conflict, match="still rejects"):
        resume_sending(manager)
    assert fresh(job).status == Status.HELD


def test_an_unreadable_balance_does_not_stand_in_the_way(make_job, sandbox, engine, manager):
    job = send(make_job(), sandbox, "insufficient_funds")
    sandbox.inject("balance", "html")
    assert resume(manager, job.uuid).job.status == Status.WAITING


def test_a_job_that_is_not_held_cannot_be_resumed(make_job, sandbox, engine, manager):
    job = send(make_job(), sandbox, "drop", after=True)
    with pytest.raises(Conflict, match="not held"):
        resume(manager, job.uuid, accept_charge=True)


class TestWithAnUnsettledSend:
    def test_the_site_wide_resume_skips_it(self, make_job, sandbox, engine, manager):
        job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
        resume_sending(manager)
        engine.run(60, every=15)
        assert (fresh(job).status, sandbox.calls["submit"]) == (Status.HELD, 1)

    def test_a_resend_takes_a_manager_who_accepts_the_charge(self, make_job, sandbox, engine, creator, manager):
        job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
        with pytest.raises(Forbidden):
            resume(creator, job.uuid, accept_charge=True)
        with pytest.raises(Conflict, match="must accept"):
            resume(manager, job.uuid)
        resume(manager, job.uuid, accept_charge=True)
        engine.finish()
        assert sandbox.calls["submit"] == 2
        assert_paid_once_and_collected(job, sandbox)

    def test_the_resend_has_a_new_key_if_the_old_one_is_spent(self, make_job, sandbox, engine, manager):
        job = send(make_job(), sandbox, "drop")
        sandbox.inject("submit", "insufficient_funds")
        engine.run(10, every=2)
        assert (fresh(job).needs_consent, job.key_counter) == (True, 1)
        resume(manager, job.uuid, accept_charge=True)
        engine.finish()
        assert [charge.key for charge in sandbox.charges()] == [f"{job.uuid}:2"]
