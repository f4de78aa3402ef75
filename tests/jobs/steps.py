"""Puts a job in the states that faults and crashes leave behind."""

from jobs import upstream
from jobs.engine.send import Send

HOUR = 3600
DAY = 24 * HOUR


def fresh(job):
    job.refresh_from_db()
    return job


def claim_send(job):
    """Drop the result for a crash before the request. Perform it and drop that for a crash after."""
    return Send.claim(job, upstream.sume())


def send(job, sandbox, fault=None, *, after=False):
    if fault:
        sandbox.inject("submit", fault, after=after)
    claim_send(job).run()
    return fresh(job)


def hold_in_doubt(job, sandbox, engine, *, sume_has_it):
    """Lose a send's answer and then a whole hour, and leave the list refused."""
    sandbox.switches.list_allowed = False
    send(job, sandbox, "drop", after=sume_has_it)
    engine.clock.shift(HOUR)
    engine.step()
    assert fresh(job).needs_consent
    return job


def assert_paid_once_and_collected(job, sandbox):
    [charge] = sandbox.charges()
    assert fresh(job).sume_job_id == charge.id
    assert job.cost_micros == charge.captured_cents * 10_000 > 0
    assert not job.cost_is_estimate
    assert [output.archived for output in job.outputs] == [True]
