import pytest

from jobs.actions.cancel import FREE, cancel, cancel_unsent
from jobs.models import Job, Status
from sumeboard.accounts.models import Project, Role
from sumeboard.web.problems import Conflict, Forbidden, NotFound
from tests.jobs.steps import DAY, assert_paid_once_and_collected, claim_send, fresh, hold_in_doubt, send


@pytest.fixture
def slots_taken(sandbox):
    """Jobs stay queued at Sume, where they can be canceled."""
    sandbox.switches.running_limit = 0


def assert_canceled_at_sume(job, sandbox):
    assert (fresh(job).status, job.cost_micros) == (Status.CANCELED, 0)
    assert [charge.status for charge in sandbox.charges()] == ["canceled"]


def test_a_waiting_job_is_canceled_for_free(make_job, sandbox, engine, creator):
    job = make_job()
    assert cancel(creator, job.uuid).message == FREE
    assert "already" in cancel(creator, job.uuid).message
    engine.finish(job)
    assert (job.status, job.cost_micros, sandbox.calls["submit"]) == (Status.CANCELED, 0, 0)


def test_a_queued_job_is_canceled_at_sume(make_job, sandbox, engine, creator, slots_taken):
    job = send(make_job(), sandbox)
    assert cancel(creator, job.uuid).message == FREE
    assert_canceled_at_sume(job, sandbox)


def test_too_late_means_followed_to_the_end_and_charged(make_job, sandbox, engine, creator):
    job = send(make_job(), sandbox)
    for _ in ("while it renders", "once it is done"):
        with pytest.raises(Conflict, match="Too late"):
            cancel(creator, job.uuid)
        assert not fresh(job).canceling
        engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_a_cancel_that_did_not_arrive_is_repeated(make_job, sandbox, engine, creator, slots_taken):
    job = send(make_job(), sandbox)
    sandbox.inject("cancel", "drop", times=2)
    assert cancel(creator, job.uuid).job.canceling
    engine.finish()
    assert_canceled_at_sume(job, sandbox)


def test_a_cancel_whose_answer_was_lost_is_confirmed_by_a_read(make_job, sandbox, engine, creator, slots_taken):
    job = send(make_job(), sandbox)
    sandbox.inject("cancel", "drop", after=True)
    assert cancel(creator, job.uuid).message == FREE
    assert_canceled_at_sume(job, sandbox)


def test_a_key_that_may_not_cancel_is_reported(make_job, sandbox, engine, creator, slots_taken):
    job = send(make_job(), sandbox)
    sandbox.inject("cancel", "insufficient_scope")
    with pytest.raises(Conflict, match="Sume refused"):
        cancel(creator, job.uuid)
    assert (fresh(job).status, job.canceling) == (Status.QUEUED, False)


def test_who_may_cancel(make_job, member, manager):
    job = make_job()
    with pytest.raises(NotFound):
        cancel(member("outsider", Role.MANAGER, Project.objects.create(name="Other")), job.uuid)
    for actor in (member("illustrator"), member("client", Role.VIEWER)):
        with pytest.raises(Forbidden):
            cancel(actor, job.uuid)
    assert cancel(manager, job.uuid).job.status == Status.CANCELED


def test_canceling_the_backlog_spares_what_sume_may_have(make_job, sandbox, engine, member, creator, manager):
    in_doubt = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
    held, own = send(make_job(), sandbox, "insufficient_funds"), make_job()
    colleagues = make_job(actor=member("illustrator"))
    assert cancel_unsent(creator) == 2
    assert set(Job.objects.filter(status=Status.CANCELED, cost_micros=0)) == {held, own}
    assert cancel_unsent(manager) == 1
    assert (fresh(colleagues).status, fresh(in_doubt).status) == (Status.CANCELED, Status.HELD)


class TestWithAnUnsettledSend:
    @pytest.mark.parametrize(("fault", "seconds"), [("drop", 90), ("timeout", 150)])
    def test_it_is_free_only_90_seconds_after_the_send_ended(self, make_job, sandbox, engine, creator, fault, seconds):
        job = send(make_job(), sandbox, fault)
        cancel(creator, job.uuid)
        engine.run(seconds, every=15)
        assert (fresh(job).status, job.canceling) == (Status.SUBMITTING, True)
        engine.step()
        assert (fresh(job).status, job.cost_micros, sandbox.calls["submit"]) == (Status.CANCELED, 0, 1)

    def test_a_resend_that_was_cleared_is_called_off(self, make_job, sandbox, engine, clock, creator):
        job = send(make_job(), sandbox, "drop")
        clock.shift(1)
        engine.step()
        assert fresh(job).may_resend
        cancel(creator, job.uuid)
        engine.run(120, every=15)
        assert (fresh(job).status, sandbox.charges()) == (Status.CANCELED, [])

    def test_without_a_look_up_it_never_ends(self, make_job, sandbox, engine, creator):
        sandbox.switches.list_allowed = False
        job = send(make_job(), sandbox, "drop")
        cancel(creator, job.uuid)
        engine.run(7200, every=900)
        assert (fresh(job).needs_consent, sandbox.calls["submit"]) == (True, 1)

    def test_a_job_that_is_found_is_canceled_at_sume(self, make_job, sandbox, engine, creator, slots_taken):
        job = send(make_job(), sandbox, "drop", after=True)
        cancel(creator, job.uuid)
        engine.finish()
        assert_canceled_at_sume(job, sandbox)

    def test_a_job_that_is_found_running_is_collected(self, make_job, sandbox, engine, creator):
        job = send(make_job(), sandbox, "drop", after=True)
        cancel(creator, job.uuid)
        engine.finish(job)
        assert job.status == Status.COMPLETED
        assert_paid_once_and_collected(job, sandbox)

    @pytest.mark.parametrize("refusal", ["queue_full", "insufficient_funds"])
    def test_a_refusal_of_the_send_makes_it_free_at_once(self, make_job, sandbox, engine, creator, refusal):
        job = make_job()
        under_way = claim_send(job)
        cancel(creator, job.uuid)
        sandbox.inject("submit", refusal)
        under_way.run()
        assert (fresh(job).status, job.cost_micros, sandbox.charges()) == (Status.CANCELED, 0, [])


class TestAbandoning:
    def test_takes_a_manager_who_accepts_the_charge(self, make_job, sandbox, engine, creator, manager):
        job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
        with pytest.raises(Forbidden):
            cancel(creator, job.uuid, accept_charge=True)
        with pytest.raises(Conflict, match="must accept"):
            cancel(manager, job.uuid)
        cancel(manager, job.uuid, accept_charge=True)
        assert (fresh(job).status, job.cost_is_estimate) == (Status.CANCELED, True)
        assert job.cost_micros == job.reserved_micros > 0

    def test_still_collects_a_result_that_turns_up(self, make_job, sandbox, engine, manager):
        job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
        cancel(manager, job.uuid, accept_charge=True)
        sandbox.switches.list_allowed = True
        engine.run(1200, every=300)
        assert fresh(job).status == Status.CANCELED
        assert_paid_once_and_collected(job, sandbox)

    @pytest.mark.parametrize("list_allowed", [True, False])
    def test_is_free_only_if_sume_shows_no_such_job(self, make_job, sandbox, engine, manager, list_allowed):
        job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=False)
        cancel(manager, job.uuid, accept_charge=True)
        sandbox.switches.list_allowed = list_allowed
        engine.run(2 * DAY, every=DAY)
        assert (fresh(job).cost_micros, job.due_at) == (0 if list_allowed else job.reserved_micros, None)
