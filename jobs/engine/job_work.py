"""What the slices of the jobs queue do, and in which order."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone

from jobs import upstream
from jobs.engine import endings, pacing, reprice
from jobs.engine.calls import CALL_SECONDS, Call, in_seconds
from jobs.engine.hosted_wait import MOST_WAITS, Wait, Waiter
from jobs.engine.reprice import Reprice
from jobs.engine.send import Send, delay_sending
from jobs.engine.settle import LOOK_AGAIN_SECONDS, LookUp
from jobs.engine.sweep import Sweep, Sweeper
from jobs.engine.watch import Read
from jobs.models import Job, Workspace

logger = logging.getLogger("jobs")

MOST_SENDS = 32
MOST_READS = 16
MOST_REPRICED = 4
MOST_LOOKED_UP = 200
# A slice stays for work that falls due this soon. For later work, the watchdog summons one.
SOON_SECONDS = 61
AFTER_FAULT_SECONDS = 60
REPORT_EVERY_SECONDS = 1


class JobWork:
    # A call's time runs from its claim, so none may wait for a thread. Two sweeps and a look-up make up the rest.
    threads = MOST_SENDS + MOST_READS + MOST_REPRICED + MOST_WAITS + 3
    taking_seconds: float = 25
    draining_seconds: float = CALL_SECONDS + 1

    def __init__(self) -> None:
        self.sume = upstream.sume()
        self.sweeper = Sweeper()
        self.waiter = Waiter()
        self.report_at = timezone.now()

    def is_pending(self) -> bool:
        if Job.objects.filter(due_at__lte=in_seconds(SOON_SECONDS)).exists():
            return True
        return (pacing.in_line().exists() and not Workspace.load().paused_at) or endings.unreported().exists()

    def claim(self, under_way: Sequence[Call[Any]]) -> Iterator[Call[Any]]:
        workspace = self._workspace()
        sends = [call.job.pk for call in under_way if isinstance(call, Send)]
        if not (workspace.read_after and workspace.read_after > timezone.now()):
            yield from self._reads([call.job.pk for call in under_way if isinstance(call, Read)])
            yield from self.sweeper.claim(workspace, self.sume, [call for call in under_way if isinstance(call, Sweep)])
            yield from self.waiter.claim(workspace, [call for call in under_way if isinstance(call, Wait)])
            if not any(isinstance(call, LookUp) for call in under_way):
                yield from self._look_up(but=sends)
        repricing = {call.key for call in under_way if isinstance(call, Reprice)}
        yield from self._sends(workspace, MOST_SENDS - len(sends), repricing)
        if self.report_at <= timezone.now():
            self.report_at = in_seconds(REPORT_EVERY_SECONDS)
            endings.report()

    def renew(self, under_way: Sequence[Call[Any]]) -> None:
        """These calls are short, and a repeated read does no harm."""

    def _workspace(self) -> Workspace:
        """The shared row, having told it of any rest that Sume's rate limits asked of this process."""
        rest = self.sume.rest
        if rest.writes:
            until, rest.writes = datetime.fromtimestamp(rest.writes, UTC), 0
            delay_sending(until, "rate_limited")
        if rest.reads:
            until, rest.reads = datetime.fromtimestamp(rest.reads, UTC), 0
            Workspace.row().filter(Q(read_after=None) | Q(read_after__lt=until)).update(read_after=until)
        return Workspace.load()

    def _reads(self, under_way: list[int]) -> Iterator[Read]:
        due = Job.objects.due().exclude(sume_job_id=None).exclude(pk__in=under_way).order_by("due_at")
        for job in due[: MOST_READS - len(under_way)]:
            if read := Read.claim(job, self.sume):
                yield read

    def _look_up(self, but: list[int]) -> Iterator[LookUp]:
        due = Job.objects.due().filter(sume_job_id=None).exclude(pk__in=but).order_by("due_at")
        if jobs := list(due[:MOST_LOOKED_UP]):
            due.filter(pk__in=[job.pk for job in jobs]).update(due_at=in_seconds(LOOK_AGAIN_SECONDS))
            yield LookUp(jobs, self.sume)

    def _sends(self, workspace: Workspace, most: int, repricing: set[str]) -> Iterator[Send | Reprice]:
        for job in pacing.next_to_send(workspace, most):
            try:
                may_ask = job.price_key not in repricing and len(repricing) < MOST_REPRICED
                if may_ask and reprice.is_stale(job, early=reprice.EARLY_SECONDS):
                    repricing.add(job.price_key)
                    yield Reprice(job, self.sume)
                if not reprice.is_stale(job) and (send := Send.claim(job, self.sume)):
                    yield send
            except Exception:
                # Left at the head of the line, it would stall every job behind it.
                logger.exception("job=%s could not be prepared for sending", job)
                Job.objects.filter(pk=job.pk).touch(send_after=in_seconds(AFTER_FAULT_SECONDS), delay_code="fault")
