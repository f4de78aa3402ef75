"""Waiting for jobs to end. It reads our database and never Sume, and all of a process's waits share one query."""

import asyncio
import logging
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Literal, TypeVar
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import DatabaseError, InterfaceError, close_old_connections

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token
from sumeboard.web.problems import NotFound, Unavailable

logger = logging.getLogger("jobs")

T = TypeVar("T")
WaitFor = Literal["all", "any"]
HangUp = asyncio.Future[None]
"""Done once the caller has left, or has canceled the call."""

DEFAULT_SECONDS = 50
LONGEST_SECONDS = 55
POLL_SECONDS = 0.05
MANY_JOBS = 100

stopping = threading.Event()
"""Set by a server that is shutting down, so that its waits are answered and not dropped."""

_database_threads = ThreadPoolExecutor(2, thread_name_prefix="waits")


class Interrupted(Unavailable):
    code = "wait_deadline_exceeded"
    cause = "The wait was cut short, as it is when Sumeboard restarts."

    def __init__(self) -> None:
        super().__init__(f"{self.cause} The jobs are unaffected. Wait again, and do not submit a replacement.")


class Canceled(Interrupted):
    code = "wait_canceled"
    cause = "The caller ended this wait."


@dataclass(frozen=True)
class Outcome:
    timed_out: bool
    jobs: Sequence[Job]


def find_jobs(actor: Actor, job_ids: Sequence[UUID]) -> list[Job]:
    """In the order asked. One that is missing fails the whole call, so that nobody waits for it in vain."""
    return _in_order(_visible(actor, job_ids), job_ids)


async def for_jobs(
    actor: Actor, jobs: Sequence[Job], wait_for: WaitFor, seconds: float, hang_up: HangUp | None = None
) -> Outcome:
    """Wait for jobs from `find_jobs`, and read them again if the actor may still see them."""
    await until_ended(jobs, wait_for, seconds, hang_up)
    job_ids = [job.uuid for job in jobs]
    jobs = _in_order(await _watcher().read(actor, job_ids), job_ids)
    return Outcome(not _is_over(jobs, wait_for), jobs)


async def until_ended(jobs: Collection[Job], wait_for: WaitFor, seconds: float, hang_up: HangUp | None = None) -> bool:
    """Holds no thread or connection. False if the time ran out first, and `Interrupted` if it was cut short."""
    if _is_over(jobs, wait_for):
        return True
    wait, watcher = Wait({job.pk for job in jobs}, wait_for), _watcher()
    if hang_up:
        hang_up.add_done_callback(lambda _: wait.woken.set())
    watcher.add(wait)
    try:
        async with asyncio.timeout(min(seconds, LONGEST_SECONDS)):
            await wait.woken.wait()
    except TimeoutError:
        return False
    finally:
        watcher.waits.remove(wait)
    if not wait.ended:
        raise Canceled if hang_up and hang_up.done() else Interrupted
    return True


async def in_database_thread(work: Callable[[], T], threads: Executor | None = None) -> T:
    """Use the ORM from the event loop. Waits share the default threads, so slow work must bring its own."""

    def run() -> T:
        # On both sides, as Django does for a request.
        close_old_connections()
        try:
            return work()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(threads or _database_threads, run)


def _is_over(jobs: Collection[Job], wait_for: WaitFor) -> bool:
    return not jobs or Wait({job.pk for job in jobs}, wait_for).is_over({job.pk for job in jobs if not job.terminal})


def _visible(actor: Actor, job_ids: Collection[UUID]) -> dict[UUID, Job]:
    jobs = Job.objects.visible_to(actor).for_display(many=len(job_ids) > MANY_JOBS)
    return jobs.in_bulk(job_ids, field_name="uuid")


def _still_visible(actor: Actor, job_ids: Collection[UUID]) -> dict[UUID, Job]:
    """A token that was revoked during the wait sees nothing."""
    works = not actor.token or Token.objects.working().filter(pk=actor.token.pk).exists()
    return _visible(actor, job_ids) if works else {}


def _in_order(found: Mapping[UUID, Job], job_ids: Sequence[UUID]) -> list[Job]:
    if missing := [job_id for job_id in job_ids if job_id not in found]:
        raise NotFound(f"There is no job {missing[0]}.")
    return [found[job_id] for job_id in job_ids]


@dataclass(eq=False)
class Wait:
    pks: set[int]
    wait_for: WaitFor
    ended: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def is_over(self, unfinished: set[int]) -> bool:
        return self.pks.isdisjoint(unfinished) if self.wait_for == "all" else not self.pks <= unfinished


class Watcher:
    def __init__(self) -> None:
        self.waits: set[Wait] = set()
        self._task: asyncio.Task[None] | None = None
        self._reads: dict[Actor, tuple[set[UUID], asyncio.Task[dict[UUID, Job]]]] = {}

    def add(self, wait: Wait) -> None:
        self.waits.add(wait)
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._watch())

    async def read(self, actor: Actor, job_ids: Collection[UUID]) -> dict[UUID, Job]:
        """One actor's waits that end at the same moment share a read."""
        if actor not in self._reads:
            self._reads[actor] = set(), asyncio.create_task(self._read(actor))
        wanted, reading = self._reads[actor]
        wanted.update(job_ids)
        return await asyncio.shield(reading)

    async def _read(self, actor: Actor) -> dict[UUID, Job]:
        wanted, _ = self._reads.pop(actor)
        try:
            return await in_database_thread(lambda: _still_visible(actor, wanted))
        except (DatabaseError, InterfaceError) as fault:
            logger.exception("Waits could not read their jobs.")
            raise Interrupted from fault

    async def _watch(self) -> None:
        while self.waits:
            if stopping.is_set():
                for wait in self.waits:
                    wait.woken.set()
            else:
                await self._look(list(self.waits))
            await asyncio.sleep(POLL_SECONDS)

    async def _look(self, waits: list[Wait]) -> None:
        # A range, because the jobs waited for can outnumber the parameters that a query may have.
        span = min(min(wait.pks) for wait in waits), max(max(wait.pks) for wait in waits)
        rows = Job.objects.unfinished().filter(pk__range=span).values_list("pk", flat=True)
        try:
            unfinished = await in_database_thread(lambda: set(rows))
        except (DatabaseError, InterfaceError):
            logger.exception("Waits could not read the database, and go on.")
            return
        for wait in waits:
            if wait.is_over(unfinished):
                wait.ended = True
                wait.woken.set()


_watchers: WeakKeyDictionary[asyncio.AbstractEventLoop, Watcher] = WeakKeyDictionary()


def _watcher() -> Watcher:
    return _watchers.setdefault(asyncio.get_running_loop(), Watcher())
