import time
import uuid

import pytest

from jobs import wording
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.engine import pacing
from jobs.engine.job_work import JobWork
from jobs.models import Job, Workspace


@pytest.fixture
def engine(engine, sandbox):
    """On Sume's smallest plan, and with no time spent on files."""
    sandbox.switches.running_limit, sandbox.switches.queued_limit = 2, 10
    sandbox.switches.render_seconds = 4
    engine.works = [JobWork()]
    return engine


@pytest.fixture
def make_batch(catalogue, creator):
    def make(prompt, size, model="aurora-2"):
        return create_jobs(creator, [Order(model, {"prompt": prompt})] * size, key=uuid.uuid4().hex, as_batch=True)

    return make


def sent(sandbox):
    return "".join(charge.prompt for charge in sandbox.charges())


def test_360_jobs_pass_through_the_smallest_plan_with_no_refusal_and_no_idle_slot(engine, sandbox, make_batch):
    sandbox.switches.render_seconds = 2
    make_batch("a", 360)
    engine.run(366, every=2)
    charges = sandbox.charges()
    assert sandbox.calls["submit"] == len(charges) == Job.objects.filter(status="completed").count() == 360
    assert max(charge.ended_at for charge in charges) - charges[0].created_at == pytest.approx(360 * 2 / 2)


def test_the_backlog_stays_here_and_a_colleagues_job_goes_next(engine, sandbox, make_batch, make_job, member):
    make_batch("a", 60)
    engine.run(20)
    before = len(sent(sandbox))
    assert Job.objects.at_sume().count() <= 5
    single = make_job("s", actor=member("editor"))
    engine.run(16)
    single.refresh_from_db()
    assert (sent(sandbox)[before], single.status) == ("s", "completed")


@pytest.mark.parametrize("delayed", [False, True])
def test_batches_take_turns(engine, sandbox, make_batch, delayed):
    make_batch("a", 40)
    engine.run(12)
    if delayed:
        sandbox.inject("submit", "provider_capacity_exceeded")
        engine.run(16)
    before = len(sent(sandbox))
    make_batch("b", 20)
    engine.run(28)
    assert sent(sandbox)[before:][:8] == "abababab"


def test_peoples_single_jobs_take_turns(engine, sandbox, make_job, member):
    colleague = member("editor")
    for _ in range(3):
        make_job("a")
    for _ in range(2):
        make_job("b", actor=colleague)
    engine.step()
    assert sent(sandbox) == "ababa"


def test_no_job_is_offered_twice(make_job, make_batch):
    jobs = [*make_batch("a", 1).jobs, make_job()]
    assert list(pacing.next_to_send(Workspace.load(), 10)) == jobs[::-1]


def test_a_larger_plan_is_learnt_and_filled(engine, sandbox, make_batch):
    sandbox.switches.running_limit, sandbox.switches.queued_limit = 10, 50
    make_batch("a", 30)
    engine.run(2)
    assert sum(charge.status == "processing" for charge in sandbox.charges()) == 10


@pytest.mark.parametrize(
    ("fault", "seconds", "words"),
    [("queue_full", 30, "queue"), ("concurrency_limit_reached", 30, "queue"), ("rate_limited", 5, "rate limit")],
)
def test_retry_after_holds_back_every_job(engine, sandbox, make_job, clock, fault, seconds, words):
    sandbox.inject("submit", fault)
    first = make_job()
    engine.step()
    second = make_job()
    clock.shift(seconds - 1)
    assert words in wording.explanation(second, Workspace.load())
    engine.run(1)
    assert sandbox.calls["submit"] == 1
    engine.run(0.2, every=0.1)
    assert [charge.key for charge in sandbox.charges()] == [first.idempotency_key, second.idempotency_key]


def test_a_spent_write_budget_is_waited_out_without_a_refusal(engine, sandbox, make_job, clock):
    clock.shift(61 - time.time() % 60)
    sandbox.switches.writes_per_minute = 2  # a quote and a submit
    make_job()
    engine.run(2)
    make_job()
    engine.run(70, every=5)
    assert sandbox.calls["submit"] == 2
    first, second = sandbox.charges()
    assert second.created_at - first.created_at >= 59


def test_jobs_that_sume_no_longer_knows_do_not_stall_the_rest(engine, sandbox, make_batch):
    make_batch("a", 5)
    engine.step()
    Workspace.row().update(render_seconds=600)
    for job in Job.objects.all():
        job.change(sume_job_id=f"job_of_another_workspace_{job.pk}")
    make_batch("b", 1)
    engine.run(60, every=3)
    assert sent(sandbox) == "aaaaab"
    assert Job.objects.at_sume().filter(prompt="a").count() == 5
