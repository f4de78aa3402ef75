"""For a longer search: MACHINE_RUNS=2000 MACHINE_SEED=7 pytest tests/jobs/test_machine.py -k kept"""

import os

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from jobs.actions import cancel
from jobs.engine import send, watch
from jobs.models import Job, Status
from tests.jobs.machine import MISHAPS, BrokenPromise, Money
from tests.jobs.steps import HOUR

RUNS = int(os.environ.get("MACHINE_RUNS", "30"))
SEED = int(os.environ.get("MACHINE_SEED", "1"))


@pytest.fixture
def search(catalogue, creator, manager):
    def run(runs, *phases, steps=8):
        options = settings(
            max_examples=runs,
            stateful_step_count=steps,
            phases=[Phase.generate, *phases],
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        run_state_machine_as_test(seed(SEED)(lambda: Money(creator, manager)), settings=options)

    return run


def test_every_promise_is_kept(search, caplog):
    search(RUNS, Phase.shrink, steps=20)
    # The engine logs a job that raises and goes on, which here would hide a fault.
    assert [record.message for record in caplog.records if record.exc_info] == []


@pytest.mark.parametrize(("habits", "pause"), [((True, 0), 2), ((False, HOUR), HOUR)])
@pytest.mark.parametrize("reply", [None, ("drop", True), ("timeout", False), ("queue_full", False)])
@pytest.mark.parametrize("fate", ["finish", *MISHAPS])
def test_each_opening_ends_well(catalogue, creator, manager, habits, pause, reply, fate):
    """A short random search may miss some of these."""
    machine = Money(creator, manager)
    with machine.stack:
        machine.begin(habits=habits, busy=False, prompt="a boat", reply=reply, fate=fate, pause=pause)
        machine.recover()
        assert len(machine.sume.charges()) == (0 if Job.objects.get().needs_consent else 1)


def test_it_catches_a_resend_without_a_look_up(search, monkeypatch):
    monkeypatch.setattr(send, "_leave_unsettled", send._take_back)
    with pytest.raises(BrokenPromise):
        search(500)


def test_it_catches_a_failed_read_that_ends_the_job(search, monkeypatch):
    def give_up(job, error):
        if not job.terminal:
            job.end_unaccepted(Status.FAILED, error.message, error_code=error.code)

    monkeypatch.setattr(watch, "record_failed_read", give_up)
    with pytest.raises(BrokenPromise):
        search(500)


def test_it_catches_a_cancel_that_is_called_free_too_soon(search, monkeypatch):
    honest = cancel._cancel_here

    def hasty(actor, job, accept_charge):
        if job.status != Status.SUBMITTING:
            return honest(actor, job, accept_charge)
        job.end_unaccepted(Status.CANCELED, cancel.FREE)
        return cancel.FREE

    monkeypatch.setattr(cancel, "_cancel_here", hasty)
    with pytest.raises(BrokenPromise):
        search(500)
