import asyncio
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import InterfaceError, OperationalError, connections

from jobs.actions import wait
from jobs.actions.cancel import cancel_unsent
from jobs.actions.wait import find_jobs, in_database_thread, until_ended
from jobs.models import Status
from sumeboard.accounts.models import Project
from sumeboard.web.problems import NotFound


@pytest.fixture
def jobs(transactional_db, make_job, monkeypatch):
    with ThreadPoolExecutor(1) as thread:
        monkeypatch.setattr(wait, "_database_threads", thread)
        monkeypatch.setattr(wait, "POLL_SECONDS", 0.005)
        yield [make_job(), make_job()]
        thread.submit(connections.close_all)


async def end(job):
    await in_database_thread(lambda: job.end_unaccepted(Status.CANCELED, "Canceled."))


def test_jobs_come_in_the_order_asked_and_only_to_those_who_may_see_them(make_job, creator, member):
    jobs = [make_job(), make_job()][::-1]
    ids = [job.uuid for job in jobs]
    assert find_jobs(creator, ids) == jobs
    outsider = member("editor", project=Project.objects.create(name="Other"))
    for actor, asked in [(outsider, ids), (creator, [*ids, uuid.uuid4()])]:
        with pytest.raises(NotFound):
            find_jobs(actor, asked)


def test_any_ends_with_the_first_job_and_all_with_the_last(jobs, sandbox):
    async def scenario():
        for_any, for_all = (asyncio.create_task(until_ended(jobs, mode, 30)) for mode in ("any", "all"))
        assert not await until_ended(jobs, "any", 0.02)
        await end(jobs[1])
        assert await for_any
        assert not for_all.done()
        await end(jobs[0])
        assert await for_all
        assert await until_ended(jobs, "all", 0)
        assert await until_ended([], "any", 30)

    calls = sandbox.calls.total()
    asyncio.run(scenario())
    assert sandbox.calls.total() == calls


def test_many_waits_share_one_query_and_outlast_database_faults(jobs, monkeypatch):
    faults, queries = [OperationalError(), InterfaceError()], []

    async def flaky(work):
        queries.append(work)
        if faults:
            raise faults.pop()
        for job in jobs:
            await end(job)
        return await in_database_thread(work)

    async def scenario():
        return await asyncio.gather(*(until_ended(jobs, "all", 5) for _ in range(200)))

    monkeypatch.setattr(wait, "in_database_thread", flaky)
    monkeypatch.setattr(wait, "POLL_SECONDS", 0.05)
    assert all(asyncio.run(scenario()))
    assert len(queries) < 10


def test_waits_that_end_together_share_one_read_and_each_gets_its_own_jobs(jobs, creator, monkeypatch):
    reads, read = [], wait._still_visible
    monkeypatch.setattr(wait, "_still_visible", lambda *asked: reads.append(asked) or read(*asked))

    async def scenario():
        return await asyncio.gather(*(wait.for_jobs(creator, [job], "all", 5) for job in jobs * 50))

    cancel_unsent(creator)
    assert [(outcome.timed_out, outcome.jobs) for outcome in asyncio.run(scenario())] == [
        (False, [job]) for job in jobs * 50
    ]
    assert len(reads) == 1


def test_a_database_fault_at_the_end_interrupts_the_wait(jobs, creator, monkeypatch):
    def fail(*asked):
        raise OperationalError

    monkeypatch.setattr(wait, "_still_visible", fail)
    with pytest.raises(wait.Interrupted):
        asyncio.run(wait.for_jobs(creator, jobs, "all", 0))
