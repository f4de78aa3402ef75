"""How many jobs may go to Sume now, and which.

The backlog stays here, where it is free to cancel and can be ordered fairly.
"""

import math
from collections.abc import Iterator

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from jobs import references
from jobs.models import Batch, Job, Status, Workspace
from jobs.models.jobs import AT_SUME, JobQuerySet
from jobs.sume import Limits
from jobs.sume.errors import UNKNOWN_JOB
from sumeboard.accounts.models import User

# If Sume answers nothing but errors, sending stops here and the rest of the backlog stays certain.
MOST_UNSETTLED = 20
# A job that Sume keeps denying, as after a change of workspace, is still read but no longer holds a slot.
DENIALS_TO_FREE_A_SLOT = 5
# From a render's end until we know of it, at the usual poll hint.
NOTICE_SECONDS = 2
# Renders do not end evenly.
SPARE = 1.5
AVERAGE_WEIGHT = 0.2
# A paused batch's jobs wait this far back in the line, where no search for the next job has to step over them.
PARKED = 2**60


def window(workspace: Workspace) -> int:
    """Sume's running slots, plus the jobs that they would get through while we notice and refill."""
    refill_seconds = NOTICE_SECONDS + workspace.submit_seconds
    headroom = math.ceil(workspace.running_limit * SPARE * refill_seconds / max(workspace.render_seconds, 0.1))
    # One place in Sume's queue stays free for whatever else uses this workspace.
    most = max(workspace.running_limit, workspace.accepted_limit - 1)
    return min(workspace.running_limit + headroom, most, workspace.accepted_limit)


def in_line() -> JobQuerySet:
    """Waiting jobs, but for those of paused batches."""
    # The turn is for speed. The pause itself catches a job that has come back to wait since its batch was parked.
    paused = Batch.objects.filter(pk=OuterRef("batch"), paused_at__isnull=False)
    return Job.objects.filter(~Exists(paused), status=Status.WAITING, turn__lt=PARKED)


def next_to_send(workspace: Workspace, most: int) -> Iterator[Job]:
    now = timezone.now()
    if most <= 0 or workspace.paused_at or (workspace.send_after and workspace.send_after > now):
        return
    over = Q(status=Status.SUBMITTING, send_over_at__lte=now)
    denied = Q(delay_code__in=UNKNOWN_JOB, failed_reads__gte=DENIALS_TO_FREE_A_SLOT)
    counts = Job.objects.filter(status__in=(Status.SUBMITTING, *AT_SUME)).aggregate(
        in_flight=Count("pk", filter=~over & ~denied), unsettled=Count("pk", filter=over)
    )
    room = min(most, window(workspace) - counts["in_flight"])
    lines = [Job.objects.filter(_not_delayed(), status=Status.SUBMITTING, may_resend=True)]
    if counts["unsettled"] < MOST_UNSETTLED:
        waiting = in_line().filter(_not_delayed()).exclude(pk__in=references.jobs_awaiting_uploads())
        lines += [waiting.filter(batch__isnull=single) for single in (True, False)]
    for line in lines:
        if room <= 0:
            return
        jobs = list(line.order_by("turn", "pk")[:room])
        room -= len(jobs)
        yield from jobs


def first_turn(user: User, batch: Batch | None) -> int:
    """Where new jobs join the order of sending.

    Each batch, and each person's single jobs, form a lane whose jobs have consecutive turns. A new lane starts at the
    turn now being served, so lanes alternate however long they are.
    """
    waiting: JobQuerySet = Job.objects.filter(status=Status.WAITING, batch__isnull=batch is None)
    lane = waiting.filter(batch=batch) if batch else waiting.filter(user=user)
    if (last := lane.aggregate(turn=Max("turn"))["turn"]) is not None:
        return int(last) + 1
    return _now_serving(single=batch is None)


def park(batch: Batch) -> None:
    batch.jobs.filter(status=Status.WAITING, turn__lt=PARKED).touch(turn=F("turn") + PARKED)


def unpark(batch: Batch) -> None:
    """Rejoin as a new lane would: its old turns would put it ahead of all else. Call it while it is still paused."""
    jobs, now = batch.jobs.unfinished(), _now_serving(single=False)
    for part in (jobs.unsent().filter(turn__lt=PARKED), jobs.filter(turn__gte=PARKED)):
        if (first := part.aggregate(turn=Min("turn"))["turn"]) is not None:
            part.touch(turn=F("turn") - first + now)


def _now_serving(*, single: bool) -> int:
    line = in_line().filter(batch__isnull=single)
    return int(line.aggregate(turn=Coalesce(Min("turn", filter=_not_delayed()), Min("turn")))["turn"] or 0)


def _not_delayed() -> Q:
    return Q(send_after=None) | Q(send_after__lte=timezone.now())


def learn_limits(limits: Limits | None) -> None:
    if limits:
        known = {"running_limit": min(limits.running, 10_000), "accepted_limit": min(limits.accepted, 100_000)}
        Workspace.row().exclude(**known).update(**known)


def learn_duration(field: str, seconds: float) -> None:
    Workspace.row().update(**{field: F(field) * (1 - AVERAGE_WEIGHT) + max(seconds, 0) * AVERAGE_WEIGHT})
