"""Writes down what Sume said of a job, and when to ask again. Call these inside `job.locked()`."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from jobs.engine import leases, pacing
from jobs.engine.calls import backoff, in_seconds, seconds_since
from jobs.models import Asset, Job, Queue, Status
from jobs.sume import Artifact, RemoteJob, State, SumeError

SHORTEST_POLL, LONGEST_HINT = 1, 60
FIRST_POLL, LONGEST_POLL = 2, 15
# Sume captures the cost within a second of the end, and adds a poster about 3.5 s after it.
CAPTURE_SECONDS = 1
LATECOMER_SECONDS = 5
LONGEST_FOLLOW_UP = 3600
COST_PATIENCE = timedelta(days=1)


def poll_interval(hint: float | None, accepted_at: datetime | None) -> float:
    if hint is not None:
        return min(max(hint, SHORTEST_POLL), LONGEST_HINT)
    # Waiting for as long as the job is old doubles the interval, with no counter to keep.
    return min(FIRST_POLL + (seconds_since(accepted_at) if accepted_at else 0), LONGEST_POLL)


def adopt(job: Job, remote: RemoteJob, note: str) -> None:
    """Sume has a job under our key, so follow it."""
    if job.sume_job_id:
        if job.sume_job_id != remote.id:
            job.note(f"Sume also has {remote.id} under this job's key.")
        return
    now = timezone.now()
    # An ending is believed only from a read of the job itself.
    read_now = job.canceling or remote.state is None or remote.state.ended
    following: dict[str, Any] = {
        "sume_job_id": remote.id,
        "accepted_at": now,
        "checked_at": now,
        "poll_hint": remote.poll_hint,
        "failed_reads": 0,
        "reserved_micros": max(remote.held_micros or job.reserved_micros, 0),
        "due_at": now if read_now else in_seconds(poll_interval(remote.poll_hint, None)),
    }
    if job.terminal:
        job.change(cost_micros=None, cost_is_estimate=False, **following)
        job.note("Sume turned out to have this job. Its result and cost will be collected.")
    else:
        status = Status.PROCESSING if remote.state in (State.PROCESSING, State.COMPLETED) else Status.QUEUED
        job.move(status, note, unsettled_since=None, may_resend=False, **following)


def record_report(job: Job, remote: RemoteJob) -> None:
    if remote.state is None:
        record_failed_read(job, SumeError("unknown_state", "Sume reported a state that Sumeboard does not know."))
        return
    if job.delay_code:
        job.change(delay_code="")
    job.change_quietly(checked_at=timezone.now(), failed_reads=0, poll_hint=remote.poll_hint)
    if remote.state is State.PROCESSING:
        record_start(job)
    elif remote.state.ended:
        _record_ending(job, remote, Status(remote.state))
    _schedule(job, poll_interval(job.poll_hint, job.accepted_at))


def record_start(job: Job) -> None:
    if job.status == Status.QUEUED:
        job.move(Status.PROCESSING, "Sume began rendering.")


def record_failed_read(job: Job, error: SumeError) -> None:
    """A failed read says nothing about the job."""
    if job.delay_code != error.code and not job.terminal:
        job.change(delay_code=error.code)
    job.change_quietly(failed_reads=job.failed_reads + 1)
    pause = backoff(job.failed_reads, first=1, retry_after=error.retry_after)
    _schedule(job, max(pause, poll_interval(job.poll_hint, job.accepted_at)), at_least=pause)


def _record_ending(job: Job, remote: RemoteJob, status: Status) -> None:
    if not job.terminal:
        if status == Status.FAILED:
            code = (remote.failure and remote.failure.code) or "generation_failed"
            message = (remote.failure and remote.failure.message) or "Sume gave no reason."
            job.move(status, f"Failed at Sume: {message}", error_code=code, error_message=message)
        else:
            job.move(status, "Sume finished the job." if status == Status.COMPLETED else "Canceled at Sume.")
        if seconds := remote.render_seconds:
            transaction.on_commit(lambda: pacing.learn_duration("render_seconds", seconds))
    if status != Status.COMPLETED:
        job.change_quietly(outputs_known=True)
    elif remote.artifacts is not None:
        _record_artifacts(job, remote.artifacts)
    if remote.cost_is_final and (job.cost_micros is None or job.cost_is_estimate):
        if remote.captured_micros is not None:
            job.book(remote.captured_micros)
        elif status == Status.COMPLETED:
            job.book(job.reserved_micros, estimate=True)
        else:
            job.book(0)


def _record_artifacts(job: Job, artifacts: tuple[Artifact, ...]) -> None:
    known = {asset.artifact_id: asset for asset in Asset.objects.filter(job=job)}
    added = False
    for artifact in artifacts:
        if asset := known.get(artifact.id):
            if asset.source_url != artifact.url and not asset.purged_at:
                Asset.objects.filter(pk=asset.pk).update(source_url=artifact.url)
            continue
        role = Asset.Role.POSTER if artifact.is_poster else Asset.Role.OUTPUT
        known[artifact.id] = Asset.objects.create(
            job=job,
            project_id=job.project_id,
            user_id=job.user_id,
            role=role,
            position=sum(asset.role == role for asset in known.values()),
            artifact_id=artifact.id,
            source_url=artifact.url,
            content_type=artifact.content_type,
            size=artifact.size,
            sha256=artifact.sha256,
            copy_due_at=timezone.now(),
        )
        added = True
    if added or not job.outputs_known:
        job.change(outputs_known=True)
        leases.summon_on_commit(Queue.FILES)


def _schedule(job: Job, interval: float, *, at_least: float = 0) -> None:
    if job.ended_at:
        job.change_quietly(due_at=_next_follow_up(job, max(job.ended_at, job.accepted_at or job.ended_at), at_least))
    # A cue that came while this read was under way may know more than the read does.
    elif at_least or not (job.due_at and job.due_at <= timezone.now()):
        job.change_quietly(due_at=in_seconds(interval))


def _next_follow_up(job: Job, ended_at: datetime, at_least: float) -> datetime | None:
    """An ended job is read until its outputs are known and its cost is final."""
    age = seconds_since(ended_at)
    if job.cost_micros is None and age >= COST_PATIENCE.total_seconds():
        job.book(job.reserved_micros, estimate=True)
        job.note("Sume did not confirm the cost within a day, so the reserved amount is booked.")
    if job.status == Status.COMPLETED and job.outputs_known and age < LATECOMER_SECONDS and _may_gain_files(job):
        return in_seconds(max(LATECOMER_SECONDS - age, at_least))
    # Only an answer without a cost ends the asking. After a day offline, one failed read must not.
    cost_is_open = job.cost_micros is None or (job.cost_is_estimate and job.failed_reads > 0)
    if cost_is_open or not job.outputs_known:
        return in_seconds(max(min(age, LONGEST_FOLLOW_UP), CAPTURE_SECONDS, at_least))
    return None


def _may_gain_files(job: Job) -> bool:
    roles = list(Asset.objects.filter(job=job).values_list("role", flat=True))
    lacks_poster = job.kind == "video" and Asset.Role.POSTER not in roles
    return lacks_poster or roles.count(Asset.Role.OUTPUT) < job.outputs_asked
