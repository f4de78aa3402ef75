"""A slice takes work for a while, hands over to its successor, and finishes the calls that it began."""

import ctypes
import logging
import multiprocessing
import time
import uuid
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

from jobs.engine import leases
from jobs.engine.calls import Call, Work
from jobs.models import Queue

logger = logging.getLogger("jobs")

TICK_SECONDS = 0.05
RENEW_SECONDS = 2
STOPPING_SECONDS = 5

# Shared with forked workers, because django-q2 never tells a task that its cluster is stopping.
stop_requested = multiprocessing.RawValue(ctypes.c_bool, False)


class Slice:
    def __init__(self, queue: Queue, work: Work) -> None:
        self.queue = queue
        self.work = work
        self.id = uuid.uuid4()
        self.under_way: dict[Future[Any], Call[Any]] = {}
        self.renew_at = 0.0

    def run(self) -> None:
        if stop_requested.value or not leases.take(self.queue, self.id):
            return
        pool = ThreadPoolExecutor(self.work.threads)
        try:
            self._take_work(pool)
            leases.release(self.queue, self.id)
            # Asked after the release, so that work which came a moment ago is not left with nobody.
            if self.work.is_pending():
                leases.summon(self.queue)
        except Exception:
            logger.exception("The %s slice failed, and leaves its work to the next.", self.queue)
        finally:
            pool.shutdown(wait=False)
        self._drain()

    def _take_work(self, pool: ThreadPoolExecutor) -> None:
        deadline = time.monotonic() + self.work.taking_seconds
        while time.monotonic() < deadline and not stop_requested.value:
            if self._renewal_is_due():
                if not leases.renew(self.queue, self.id) or not (self.under_way or self.work.is_pending()):
                    return
                leases.beat(self.queue)
                self.work.renew(list(self.under_way.values()))
            for call in self.work.claim(list(self.under_way.values())):
                self.under_way[pool.submit(call.perform)] = call
            self._collect()

    def _drain(self) -> None:
        for call in self.under_way.values():
            call.cut_short()
        deadline = time.monotonic() + self.work.draining_seconds
        while self.under_way and time.monotonic() < deadline:
            if stop_requested.value:
                deadline = min(deadline, time.monotonic() + STOPPING_SECONDS)
            if self._renewal_is_due():
                self.work.renew(list(self.under_way.values()))
            self._collect()

    def _renewal_is_due(self) -> bool:
        if due := time.monotonic() >= self.renew_at:
            self.renew_at = time.monotonic() + RENEW_SECONDS
        return due

    def _collect(self) -> None:
        if not self.under_way:
            time.sleep(TICK_SECONDS)
        for future in wait(self.under_way, TICK_SECONDS, FIRST_COMPLETED).done:
            call = self.under_way.pop(future)
            try:
                call.record(future.result())
            except Exception:
                # Its claim left the row due again later, so the other calls need not suffer.
                logger.exception("A %s failed.", type(call).__name__)
