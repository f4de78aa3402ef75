"""Sends with no known outcome, reads that fail, and costs that come late."""

import pytest

from jobs import upstream
from jobs.engine import settle
from jobs.engine.job_work import JobWork
from jobs.engine.watch import Read
from jobs.models import Status
from jobs.sume.client import submit_body
from sumeboard.sandbox import Sandbox
from tests.engine import Engine
from tests.jobs.steps import DAY, HOUR, assert_paid_once_and_collected, claim_send, fresh, hold_in_doubt, send


@pytest.fixture(autouse=True)
def forgetful(sandbox):
    """Any needless resend is a second charge."""
    sandbox.switches.remembers_keys = False
    sandbox.switches.render_seconds = 1


def submit_for_someone_else(sandbox, count):
    sandbox.switches.queued_limit = count
    for number in range(count):
        upstream.sume().submit("image", submit_body("aurora-2", {"prompt": "other"}, ""), f"other-{number}")


@pytest.mark.parametrize("fault", ["drop", "timeout", "html", "empty", "cut", "internal_error", "database_busy"])
def test_a_lost_answer_is_settled_by_looking(make_job, sandbox, engine, fault):
    job = send(make_job(), sandbox, fault, after=True)
    assert (job.status, job.unsettled) == (Status.SUBMITTING, True)
    engine.finish()
    assert sandbox.calls["submit"] == 1
    assert_paid_once_and_collected(job, sandbox)


def test_a_crash_after_the_request_is_settled_by_looking(make_job, sandbox, engine):
    job = make_job()
    claim_send(job).perform()
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


@pytest.mark.parametrize("cause", ["crash", "timeout"])
def test_a_send_that_may_still_be_under_way_gets_a_minute(make_job, sandbox, engine, cause):
    job = make_job()
    claim_send(job) if cause == "crash" else send(job, sandbox, "timeout")
    engine.run(60, every=4)
    assert sandbox.charges() == []
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_the_look_up_pages_back(make_job, sandbox, engine):
    job = send(make_job(), sandbox, "drop", after=True)
    submit_for_someone_else(sandbox, 101)
    settle.LookUp([job], upstream.sume()).run()
    assert (fresh(job).sume_job_id, sandbox.calls["list"]) == (sandbox.charges()[0].id, 2)


@pytest.mark.parametrize(("age", "pages"), [(HOUR - 60, 2), (HOUR + 60, 1)])
def test_the_look_up_ends_an_hour_before_the_first_send(make_job, sandbox, engine, clock, age, pages):
    submit_for_someone_else(sandbox, 101)
    clock.shift(age)
    job = send(make_job(), sandbox, "drop")
    assert settle.search([job], upstream.sume()).lacks(job)
    assert sandbox.calls["list"] == pages


@pytest.mark.parametrize("list_fault", [None, "unknown_state"])
def test_a_refusals_dead_record_is_never_adopted(make_job, sandbox, engine, clock, list_fault):
    job = send(make_job(), sandbox, "queue_full")
    clock.shift(30)
    send(job, sandbox, "drop")
    if list_fault:
        sandbox.inject("list", list_fault)
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


@pytest.mark.parametrize("fault", ["internal_error", "rate_limited", "html", "empty", "not_found", "unknown_state"])
def test_a_look_up_that_fails_clears_no_resend(make_job, sandbox, engine, fault):
    job = send(make_job(), sandbox, "drop", after=True)
    sandbox.inject("list", fault, times=100)
    engine.run(150, every=30)
    assert (fresh(job).status, sandbox.calls["submit"]) == (Status.SUBMITTING, 1)
    sandbox.clear_faults()
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_a_look_up_begun_before_the_send_ended_clears_no_resend(make_job, sandbox, engine, clock):
    job = make_job()
    slow_send = claim_send(job)
    early = settle.LookUp([fresh(job)], upstream.sume())
    nothing = early.perform()
    clock.shift(20)
    sandbox.inject("submit", "drop", after=True)
    slow_send.run()
    clock.shift(60)
    early.record(nothing)
    assert claim_send(job) is None


def test_with_the_list_refused_the_key_settles_it(make_job, sandbox, engine):
    sandbox.switches.update({"list_allowed": False, "remembers_keys": True})
    job = send(make_job(), sandbox, "drop", after=True)
    engine.finish()
    assert sandbox.calls["submit"] == 2
    assert_paid_once_and_collected(job, sandbox)


def test_a_resend_cleared_within_the_hour_does_not_leave_after_it(make_job, sandbox, engine, clock):
    sandbox.switches.list_allowed = False
    job = send(make_job(), sandbox, "drop", after=True)
    settle.LookUp([job], upstream.sume()).run()
    assert job.may_resend
    clock.shift(HOUR - 10)
    assert claim_send(job) is None
    assert (fresh(job).status, job.error_code) == (Status.HELD, "outcome_unknown")


def test_a_held_job_is_still_looked_up_slowly(make_job, sandbox, engine):
    job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
    sandbox.calls.clear()
    engine.run(600, every=60)
    assert sandbox.calls == {"list": 1}
    sandbox.switches.list_allowed = True
    engine.run(300, every=60)
    assert_paid_once_and_collected(job, sandbox)


def test_a_job_that_cannot_be_settled_does_not_stall_the_next(make_job, sandbox, engine, monkeypatch):
    broken, job = send(make_job(), sandbox, "drop"), send(make_job(), sandbox, "drop", after=True)
    record = settle.record_search
    monkeypatch.setattr(settle, "record_search", lambda job, found: 1 / 0 if job == broken else record(job, found))
    settle.LookUp([broken, job], upstream.sume()).run()
    assert fresh(job).sume_job_id == sandbox.charges()[0].id


class TestWhenTheAccountChangesMeanwhile:
    def test_a_new_key_to_the_same_workspace_finds_the_job(self, make_job, sandbox, engine, clock, settings):
        job = send(make_job(), sandbox, "drop", after=True)
        settings.SUME_API_KEY = sandbox.switches.api_key = "sume_live_rotated"
        Engine(clock).finish()
        assert_paid_once_and_collected(job, sandbox)

    @pytest.mark.parametrize(
        ("setting", "value"), [("SUME_API_KEY", "sume_live_other"), ("SUME_API_BASE_URL", "http://127.0.0.1:8766")]
    )
    def test_another_workspace_is_sent_nothing(
        self, make_job, sandbox, engine, clock, settings, monkeypatch, setting, value
    ):
        job = send(make_job(), sandbox, "drop", after=True)
        setattr(settings, setting, value)
        other = Sandbox()
        other.switches.api_key = settings.SUME_API_KEY
        monkeypatch.setattr(upstream.http(), "_transport", other.transport())
        Engine(clock).run(120, every=30)
        assert (fresh(job).status, job.error_code, job.needs_consent) == (Status.HELD, "api_key_changed", True)
        assert (other.calls["submit"], len(sandbox.charges())) == (0, 1)

    def test_a_resend_that_was_already_cleared_is_held(self, make_job, sandbox, engine, clock, settings):
        job = send(make_job(), sandbox, "drop")
        clock.shift(5)
        settle.LookUp([job], upstream.sume()).run()
        settings.SUME_API_KEY = sandbox.switches.api_key = "sume_live_rotated"
        assert claim_send(job) is None
        assert fresh(job).error_code == "api_key_changed"


class TestOnceSumeHasTheJob:
    @pytest.mark.parametrize("fault", ["job_not_found", "rate_limited", "internal_error", "html", "unknown_state"])
    def test_failed_reads_say_nothing_however_long_they_last(self, make_job, sandbox, engine, fault):
        job = send(make_job(), sandbox)
        for route in ("status", "job", "list"):
            sandbox.inject(route, fault, times=100)
        engine.run(4 * DAY, every=DAY)
        assert (fresh(job).status, job.cost_micros) == (Status.QUEUED, None)
        sandbox.clear_faults()
        engine.finish()
        assert_paid_once_and_collected(job, sandbox)

    def test_a_failed_render_costs_nothing_and_is_not_sent_again(self, make_job, sandbox, engine):
        job = make_job("#fail")
        engine.finish(job)
        assert (job.status, job.cost_micros, sandbox.calls["submit"]) == (Status.FAILED, 0, 1)

    def test_a_job_with_no_files_shows_its_cost(self, make_job, sandbox, engine):
        job = make_job("#empty")
        engine.finish(job)
        assert (job.status, job.outputs_known, job.outputs) == (Status.COMPLETED, True, [])
        assert job.cost_micros == sandbox.charges()[0].captured_cents * 10_000 > 0

    def test_the_cost_is_sumes_and_waits_until_it_is_final(self, make_job, sandbox, engine):
        job = make_job()
        sandbox.switches.update({"capture_seconds": 20, "price_factor": 3})
        engine.run(10, every=2)
        assert (fresh(job).status, job.cost_micros) == (Status.COMPLETED, None)
        engine.finish()
        assert_paid_once_and_collected(job, sandbox)
        assert job.cost_micros > job.quote_micros

    @pytest.fixture
    def uncaptured(self, make_job, sandbox, engine):
        sandbox.switches.capture_seconds = HOUR
        job = make_job()
        engine.run(6, every=2)
        assert (fresh(job).status, job.cost_micros) == (Status.COMPLETED, None)
        return job

    def test_after_a_day_the_reservation_is_booked_and_flagged(self, uncaptured, sandbox, engine, clock):
        sandbox.switches.capture_seconds = 10 * DAY
        clock.shift(DAY)
        engine.step()
        job = fresh(uncaptured)
        assert (job.cost_micros, job.cost_is_estimate, job.due_at) == (job.reserved_micros, True, None)

    def test_one_failed_read_after_a_day_offline_does_not_lose_the_cost(self, uncaptured, sandbox, engine, clock):
        clock.shift(DAY)
        for route in ("job", "status"):
            sandbox.inject(route, "html")
        engine.run(HOUR, every=HOUR)
        assert fresh(uncaptured).cost_is_estimate
        engine.run(2 * HOUR, every=HOUR)
        assert_paid_once_and_collected(uncaptured, sandbox)

    def test_a_read_recorded_a_day_late_does_not_lose_the_cost(self, uncaptured, sandbox, engine, clock):
        clock.shift(60)
        [frozen] = [call for call in JobWork().claim([]) if isinstance(call, Read)]
        old_news = frozen.perform()
        clock.shift(DAY)
        frozen.record(old_news)
        engine.finish()
        assert_paid_once_and_collected(uncaptured, sandbox)
