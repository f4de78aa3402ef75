"""Reading one job. Anything faster than its poll hint is only a cue, which makes the job due now."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Q
from django.utils import timezone

from jobs.engine import leases
from jobs.engine.calls import CALL_SECONDS, Call, in_seconds, seconds_since
from jobs.engine.outcomes import record_failed_read, record_report
from jobs.models import Job, Queue
from jobs.models.jobs import JobQuerySet
from jobs.sume import Refused, RemoteJob, State, Sume, SumeError

# If a read's outcome is never recorded, the job is read again after this long.
CLAIM_SECONDS = 10
# Only a frozen process records a read this late, and its news may be out of date.
STALE_SECONDS = 60


@dataclass(frozen=True)
class Reading:
    report: RemoteJob | SumeError
    cancel_refusal: Refused | None = None


class Read(Call[Reading]):
    """Reads a job, having first asked Sume to cancel it if someone wants that."""

    def __init__(self, job: Job, sume: Sume, *, cancel: bool = False) -> None:
        self.job = job
        self.sume = sume
        self.cancel = cancel
        self.began = timezone.now()

    @classmethod
    def claim(cls, job: Job, sume: Sume) -> Self | None:
        if not Job.objects.filter(pk=job.pk).due().update(due_at=in_seconds(CLAIM_SECONDS)):
            return None
        return cls(job, sume.within(CALL_SECONDS), cancel=job.canceling)

    def perform(self) -> Reading:
        sume_job_id, refusal = str(self.job.sume_job_id), None
        if self.cancel:
            try:
                if (report := self.sume.cancel(sume_job_id)).state is State.CANCELED:
                    return Reading(report)
            except Refused as error:
                refusal = error if error.too_late_to_cancel or error.forbids_route else None
            except SumeError:
                pass  # The request stands, and is made again with the next read.
        # Only the status has a poll hint, and only the job's own record is sure to have its cost.
        # Should one of the two keep failing, the other gets its turn.
        by_status = self.job.terminal == bool(self.job.failed_reads % 2)
        try:
            return Reading(self.sume.follow(sume_job_id, by_status=by_status), refusal)
        except SumeError as error:
            return Reading(error, refusal)

    def record(self, outcome: Reading) -> None:
        if seconds_since(self.began) > STALE_SECONDS:
            return
        job = self.job
        with job.locked():
            if outcome.cancel_refusal and job.canceling:
                job.change(cancel_requested_at=None)
                job.note(f"Not canceled: {outcome.cancel_refusal.message}")
            if isinstance(outcome.report, SumeError):
                record_failed_read(job, outcome.report)
            else:
                record_report(job, outcome.report)


def cue(jobs: JobQuerySet) -> None:
    """Have those of `jobs` that Sume accepted read now."""
    now = timezone.now()
    if jobs.filter(Q(due_at=None) | Q(due_at__gt=now), sume_job_id__isnull=False).update(due_at=now):
        leases.summon_on_commit(Queue.JOBS)
