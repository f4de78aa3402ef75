import pytest

from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.engine.job_work import JobWork
from jobs.models import Job, Workspace
from jobs.sume import Page, Sume

HINT = 2


@pytest.fixture
def start(engine, sandbox, creator):
    """Puts jobs in flight, of which `running` render at a time."""

    def start(count, *, running=200, seconds=600):
        engine.works = [JobWork()]
        switches = sandbox.switches
        switches.running_limit, switches.queued_limit, switches.render_seconds = running, 200, seconds
        Workspace.row().update(running_limit=running, accepted_limit=400, render_seconds=0.1)
        create_jobs(creator, [Order("aurora-2", {"prompt": "a kite"})] * count, key="k", as_batch=True)
        while Job.objects.filter(status="waiting").exists():
            engine.step()

    return start


def single_reads(sandbox):
    return sandbox.calls["status"] + sandbox.calls["job"]


@pytest.mark.parametrize(("count", "running"), [(1, 1), (2, 2), (3, 1), (5, 2), (20, 10), (110, 110)])
def test_sweeps_never_make_more_requests_than_single_reads_would(engine, sandbox, start, count, running):
    start(count, running=running)
    engine.run(8.25, every=0.25)
    assert single_reads(sandbox) + sandbox.calls["list"] <= count * 8 / HINT
    if count >= 5:
        assert single_reads(sandbox) == 0


def test_a_list_that_omits_our_jobs_is_not_swept_on_top_of_their_reads(engine, sandbox, start, monkeypatch):
    sweeps = []
    monkeypatch.setattr(Sume, "jobs", lambda *_, **query: sweeps.append(query) or Page([], "", True))
    start(10)
    engine.run(8, every=0.25)
    assert single_reads(sandbox) >= 30
    assert len(sweeps) <= 3


def test_a_sweep_finds_an_ending_before_the_hint_and_a_read_confirms_it(engine, sandbox, start):
    start(10, seconds=2.6)
    engine.run(3.5, every=0.25)
    assert Job.objects.filter(status="completed", outputs_known=True).count() == single_reads(sandbox) == 10


def test_a_sweep_moves_a_job_to_processing(engine, sandbox, start):
    start(8, running=4, seconds=1)
    engine.run(1.75, every=0.25)
    assert [job.status for job in Job.objects.order_by("pk")] == ["completed"] * 4 + ["processing"] * 4
    assert single_reads(sandbox) == 4


@pytest.mark.parametrize("fault", ["open_key_route_not_allowed", "html"])
def test_single_reads_carry_on_without_the_list(engine, sandbox, start, fault):
    sandbox.inject("list", fault, times=100)
    start(6, seconds=3)
    engine.run(4.5, every=0.25)
    assert Job.objects.filter(status="completed").count() == 6
    assert sandbox.calls["list"] <= 2  # one for each state
