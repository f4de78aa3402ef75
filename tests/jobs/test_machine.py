"""For a longer search: MACHINE_RUNS=2000 MACHINE_SEED=7 pytest tests/jobs/test_machine.py -k kept"""

import os

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from jobs.actions import cancel
from jobs.engine import send, watch
from jobs.models import Status
from tests.jobs.machine import BrokenPromise, Money

RUNS = int(os.environ.get("MACHINE_RUNS", "40"))
SEED = int(os.environ.get("MACHINE_SEED", "1"))


@pytest.fixture
def search(catalogue, creator, manager):
    def run(runs, *phases):
        options = settings(
            max_examples=runs,
            stateful_step_count=20,
            phases=[Phase.generate, *phases],
            deadline=None,
            database=None,
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        run_state_machine_as_test(seed(SEED)(lambda: Money(creator, manager)), settings=options)

    return run


def test_every_promise_is_kept(search, caplog):
    search(RUNS, Phase.shrink)
    # The engine logs a job that raises and goes on, which here would hide a fault.
    assert [record.message for record in caplog.records if record.exc_info] == []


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
