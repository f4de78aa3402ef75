"""Waits on jobs through Sume's hosted `jobs_wait`. It only makes jobs due, and reads carry on beside it."""

import logging
import math
import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import timezone

from jobs import upstream
from jobs.engine.calls import Call, backoff, in_seconds, seconds_since
from jobs.engine.watch import cue
from jobs.models import Job, Workspace
from jobs.sume import Blocked, Refused, SumeError
from jobs.sume.errors import UNKNOWN_JOB
from jobs.sume.values import IDS_PER_WAIT

if TYPE_CHECKING:
    from jobs.sume.hosted_wait import HostedWait

logger = logging.getLogger("jobs")

# Enough for all that Sume's largest plan accepts.
MOST_WAITS = 12
BETWEEN_CLAIMS_SECONDS = 0.5
# A wait is begun again to take in new jobs, but not so often that it never gets to wait.
SHORTEST_WAIT_SECONDS = 2
ERRORS_TO_CONFIRM = 3
AFTER_UNCLEAR_SECONDS = 2
AFTER_REFUSAL_SECONDS = 600

Ended = set[str] | None


class Wait(Call[Ended | SumeError]):
    def __init__(self, waiter: "Waiter", ids: list[str]) -> None:
        self.waiter = waiter
        self.ids = ids
        self.began = timezone.now()
        self.stop = threading.Event()

    def perform(self) -> Ended | SumeError:
        # Made here, so that the slice does not stand still while `mcp` is imported.
        tool = self.waiter.tool = self.waiter.tool or upstream.hosted_wait()
        try:
            return tool.wait(self.ids, self.stop)
        except SumeError as error:
            return error

    def cut_short(self) -> None:
        self.stop.set()

    def record(self, outcome: Ended | SumeError) -> None:
        if isinstance(outcome, Refused | Blocked):
            _stand_down(outcome)
        elif isinstance(outcome, SumeError):
            self._record_error(outcome)
        elif outcome is None:
            _cue(self.ids)
            self.waiter.rest(AFTER_UNCLEAR_SECONDS)
        elif outcome or not self.stop.is_set():
            self.waiter.errors = 0
            self.waiter.ended |= outcome
            _cue(list(outcome))
            Workspace.row().exclude(hosted_wait_refusal="").update(hosted_wait_refusal="")

    def _record_error(self, error: SumeError) -> None:
        """An interrupted wait says nothing about its jobs."""
        waiter = self.waiter
        waiter.errors += 1
        if waiter.errors % ERRORS_TO_CONFIRM == 0:
            _cue(self.ids)
        if error.code == "rate_limited":
            Workspace.row().update(hosted_wait_after=in_seconds(backoff(waiter.errors, retry_after=error.retry_after)))
        elif waiter.errors > 1:
            waiter.rest(backoff(waiter.errors - 1, first=1))


class Waiter:
    """Keeps the jobs that Sume has in as few waits as will hold them."""

    def __init__(self) -> None:
        self.tool: HostedWait | None = None
        self.errors = 0
        # A wait on these would return at once, again and again, for as long as their reads lag or fail.
        self.ended: set[str] = set()
        self.claim_at = timezone.now()

    def rest(self, seconds: float) -> None:
        self.claim_at = max(self.claim_at, in_seconds(seconds))

    def claim(self, workspace: Workspace, under_way: Sequence[Wait]) -> Iterator[Wait]:
        now = timezone.now()
        if not settings.SUME_MCP_URL or max(self.claim_at, workspace.hosted_wait_after or now) > now:
            return
        self.rest(BETWEEN_CLAIMS_SECONDS)
        jobs = Job.objects.at_sume().exclude(delay_code__in=UNKNOWN_JOB).exclude(sume_job_id__in=self.ended)
        pending = [str(id_) for id_ in jobs.order_by("pk").values_list("sume_job_id", flat=True)]
        covered = {id_ for wait in under_way for id_ in wait.ids}
        left = [id_ for id_ in pending if id_ not in covered]
        for _ in range(min(math.ceil(len(pending) / IDS_PER_WAIT), MOST_WAITS) - len(under_way)):
            ids, left = left[:IDS_PER_WAIT], left[IDS_PER_WAIT:]
            if ids:
                yield Wait(self, ids)
        roomy = [wait for wait in under_way if len(wait.ids) < IDS_PER_WAIT]
        if left and roomy and seconds_since(roomy[0].began) >= SHORTEST_WAIT_SECONDS:
            roomy[0].cut_short()


def _cue(ids: list[str]) -> None:
    cue(Job.objects.at_sume().filter(sume_job_id__in=ids))


def _stand_down(refusal: SumeError) -> None:
    if not Workspace.load().hosted_wait_refusal:
        logger.warning("SUME_MCP_URL is not being used, and polling carries on. %s", refusal.message)
    Workspace.row().update(hosted_wait_refusal=refusal.message, hosted_wait_after=in_seconds(AFTER_REFUSAL_SECONDS))
