"""Waiting for jobs to end. It reads our database and never Sume, and all of a process's waits share one query."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, TypeVar
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import DatabaseError, InterfaceError, close_old_connections

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import NotFound

logger = logging.getLogger("jobs")

T = TypeVar("T")
WaitFor = Literal["all", "any"]

DEFAULT_SECONDS = 50
LONGEST_SECONDS = 55
POLL_SECONDS = 0.1

_database_threads = ThreadPoolExecutor(2, thread_name_prefix="waits")


def find_jobs(actor: Actor, job_ids: Sequence[UUID]) -> list[Job]:
    """In the order asked. One that is missing fails the whole call, so that nobody waits for it in vain."""
    found = {job.uuid: job for job in Job.objects.visible_to(actor).for_display().filter(uuid__in=job_ids)}
    if missing := [job_id for job_id in job_ids if job_id not in found]:
        raise NotFound(f"There is no job {missing[0]}.")
    return [found[job_id] for job_id in job_ids]


async def until_ended(jobs: Collection[Job], wait_for: WaitFor, seconds: float) -> bool:
    """Wait for jobs from `find_jobs`, holding no thread or connection. False if the time ran out first."""
    wait = Wait({job.pk for job in jobs}, wait_for)
    if not jobs or wait.is_over({job.pk for job in jobs if not job.terminal}):
        return True
    watcher = _watchers.setdefault(asyncio.get_running_loop(), Watcher())
    watcher.add(wait)
    try:
        return await asyncio.wait_for(wait.ended.wait(), min(seconds, LONGEST_SECONDS))
    except TimeoutError:
        return False
    finally:
        watcher.waits.remove(wait)


async def in_database_thread(work: Callable[[], T]) -> T:
    """Use the ORM from the event loop, on a few shared connections."""

    def run() -> T:
        close_old_connections()
        return work()

    return await asyncio.get_running_loop().run_in_executor(_database_threads, run)


@dataclass(eq=False)
class Wait:
    pks: set[int]
    wait_for: WaitFor
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def is_over(self, unfinished: set[int]) -> bool:
        return self.pks.isdisjoint(unfinished) if self.wait_for == "all" else not self.pks <= unfinished


class Watcher:
    def __init__(self) -> None:
        self.waits: set[Wait] = set()
        self._task: asyncio.Task[None] | None = None

    def add(self, wait: Wait) -> None:
        self.waits.add(wait)
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while self.waits:
            try:
                await self._look(list(self.waits))
            except (DatabaseError, InterfaceError):
                logger.exception("Waits could not read the database, and go on.")
            await asyncio.sleep(POLL_SECONDS)

    async def _look(self, waits: list[Wait]) -> None:
        # A range, because the jobs waited for can outnumber the parameters that a query may have.
        span = min(min(wait.pks) for wait in waits), max(max(wait.pks) for wait in waits)
        rows = Job.objects.unfinished().filter(pk__range=span).values_list("pk", flat=True)
        unfinished = await in_database_thread(lambda: set(rows))
        for wait in waits:
            if wait.is_over(unfinished):
                wait.ended.set()


_watchers: WeakKeyDictionary[asyncio.AbstractEventLoop, Watcher] = WeakKeyDictionary()
