import uuid

import pytest

from jobs import wording
from jobs.actions.batches import cancel_batch, pause_batch, resume_batch
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.engine.job_work import JobWork
from jobs.models import Job, Workspace
from sumeboard.accounts.models import Notice, Project
from sumeboard.web.problems import Forbidden, NotFound


@pytest.fixture
def engine(engine, sandbox):
    sandbox.switches.running_limit, sandbox.switches.queued_limit, sandbox.switches.render_seconds = 2, 10, 2
    engine.works = [JobWork()]
    return engine


@pytest.fixture
def make_batch(catalogue, creator):
    def make(prompt, size):
        orders = [Order("aurora-2", {"prompt": prompt})] * size
        return create_jobs(creator, orders, key=uuid.uuid4().hex, as_batch=True).submission.batch

    return make


def sent(sandbox):
    return "".join(charge.prompt for charge in sandbox.charges())


def test_a_paused_batch_sends_nothing_says_why_and_keeps_no_worker_awake(engine, sandbox, creator, make_batch):
    batch = make_batch("a", 3)
    pause_batch(creator, batch.uuid)
    make_batch("b", 2)
    engine.finish()
    assert sent(sandbox) == "bb"
    assert "its batch to be resumed" in wording.explanation(Job.objects.filter(batch=batch).first(), Workspace.load())

    resume_batch(creator, batch.uuid)
    engine.finish()
    assert sent(sandbox) == "bbaaa"


def test_a_job_that_comes_back_to_wait_is_paused_with_its_batch(engine, sandbox, creator, make_batch):
    pause_batch(creator, make_batch("a", 1).uuid)
    Job.objects.update(turn=0)
    engine.finish()
    assert sent(sandbox) == ""


def test_a_resumed_batch_takes_turns(engine, sandbox, creator, make_batch):
    batch = make_batch("a", 4)
    pause_batch(creator, batch.uuid)
    make_batch("b", 24)
    engine.run(6)
    before = len(sent(sandbox))
    resume_batch(creator, batch.uuid)
    engine.finish()
    assert before > 4
    assert sent(sandbox)[before:].startswith("abababab")


def test_cancel_spares_what_has_started_and_the_end_is_reported_once(engine, sandbox, creator, make_batch):
    batch = make_batch("a", 20)
    engine.step()
    started = len(sandbox.charges())
    pause_batch(creator, batch.uuid)
    assert cancel_batch(creator, batch.uuid).startswith(f"Canceled {20 - started} jobs")
    assert not Notice.objects.exists()
    engine.finish()
    engine.run(3)

    batch.refresh_from_db()
    assert (len(sandbox.charges()), batch.paused_at) == (started, None)
    assert Notice.objects.get(user=creator.user).body == f"{started} done, {20 - started} canceled."


@pytest.mark.parametrize("action", [pause_batch, resume_batch, cancel_batch])
def test_only_those_who_ran_it_and_managers_control_a_batch(action, make_batch, member, manager):
    batch = make_batch("a", 1)
    with pytest.raises(Forbidden):
        action(member("illustrator"), batch.uuid)
    with pytest.raises(NotFound):
        action(member("outsider", project=Project.objects.create(name="Other")), batch.uuid)
    assert action(manager, batch.uuid)
