"""The queue and the money. Nothing runs in the background: each request first plays the queue up to the present."""

import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sumeboard.sandbox import catalog
from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.models import Model
from sumeboard.sandbox.store import Job, Store
from sumeboard.sandbox.switches import Switches
from sumeboard.sandbox.wire import Json

SLOW_SECONDS = 90


class Workspace:
    def __init__(self, folder: Path | None, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.store = Store(folder / "sandbox.sqlite3" if folder else None)
        self.switches = Switches(small_media=folder is None)
        self.switches.update(self.store.recall("switches", {}))
        self.now = 0.0
        self._saved = self.switches.values()
        self._lock = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Sole use of an up-to-date workspace. A refusal commits too, because it can leave a dead record."""
        with self._lock:
            try:
                self.now = self.clock()
                self._play()
                yield
            finally:
                if (switches := self.switches.values()) != self._saved:
                    self.store.note("switches", switches)
                    self._saved = switches
                self.store.db.commit()

    def _play(self) -> None:
        while True:
            while job := self.store.next_to_end(by=self.now):
                assert job.due_at is not None
                self._end(job, "failed" if job.tagged("#fail") or job.tagged("#moderate") else "completed", job.due_at)
                self._fill_slots(at=job.due_at)
            if not self._fill_slots(at=self.now):
                return

    def _fill_slots(self, at: float) -> bool:
        started = False
        while (job := self.store.next_to_start()) and self.store.count("processing") < self.switches.running_limit:
            job.status, job.started_at = "processing", max(at, job.created_at)
            job.due_at = job.started_at + job.render_seconds
            self.store.save(job)
            started = True
        return started

    def _end(self, job: Job, status: str, at: float) -> None:
        job.status, job.ended_at = status, at
        self.store.save(job)
        if status == "completed":
            self.store.note(_usage_note(at), self.usage(at) + job.price)
        else:
            self.switches.balance_usd_micros += job.price

    def usage(self, moment: float) -> int:
        """What was captured in that month."""
        return int(self.store.recall(_usage_note(moment), 0))

    def draft(self, model: Model, key: str | None, body: bytes, inputs: Json) -> Job:
        """A priced job that is not stored yet."""
        seconds = self.switches.render_seconds
        job = Job(
            id=f"job_{uuid.uuid4()}",
            type=f"{model.router}_generation",
            key=key,
            body=body,
            price=catalog.estimate(model, inputs, self.switches.price_factor)["usd_micros"],
            created_at=self.now,
            render_seconds=random.uniform(*model.render_seconds) if seconds is None else seconds,
            small_media=self.switches.small_media,
            poster=self.switches.posters and model.router == "video",
        )
        if job.tagged("#slow"):
            job.render_seconds = SLOW_SECONDS
        return job

    def obstacle(self, job: Job) -> str | None:
        """The error code that stands in this job's way, if any."""
        if job.price > self.switches.balance_usd_micros:
            return "insufficient_funds"
        return None if self.limits()["queue_capacity_remaining"] else "queue_full"

    def accept(self, job: Job) -> None:
        self.store.add(job)
        if job.key:
            self.store.remember_key(job)
        self.switches.balance_usd_micros -= job.price
        self._play()

    def bury(self, job: Job, refusal: Refusal) -> None:
        """Keep the dead record of a refused submit."""
        job.status, job.refusal, job.ended_at = "failed", refusal.code, self.now
        self.store.add(job)
        if job.key and refusal.kind.key == "spent":
            self.store.remember_key(job)

    def cancel(self, job: Job) -> None:
        self._end(job, "canceled", self.now)

    def limits(self) -> Json:
        running, queued = self.store.count("processing"), self.store.count("queued")
        running_limit, queued_limit = self.switches.running_limit, self.switches.queued_limit
        free = max(running_limit + queued_limit - running - queued, 0)
        return {
            "tier": "sandbox",
            "plan_id": "sandbox",
            "limit_source": "plan",
            "admin_override_expires_at": None,
            "plan_concurrency_limit": running_limit,
            "plan_queued_jobs_limit": queued_limit,
            "concurrency_limit": running_limit,
            "queued_jobs_limit": queued_limit,
            "accepted_generation_jobs_limit": running_limit + queued_limit,
            "active_generation_jobs": running,
            "queued_generation_jobs": queued,
            "accepted_generation_jobs": running + queued,
            "queue_capacity_remaining": free,
            "wave_size_hint": free * 3 // 4,
        }


def _usage_note(moment: float) -> str:
    return time.strftime("usage %Y-%m", time.gmtime(moment))
