"""Finds out what became of a send with no known outcome, by looking for its job in Sume's list."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from jobs import alerts
from jobs.engine.calls import CALL_SECONDS, Call, backoff, in_seconds
from jobs.engine.outcomes import adopt
from jobs.models import Job, Status
from jobs.sume import Refused, RemoteJob, State, Sume, SumeError

logger = logging.getLogger("jobs")

# Sume does not say how long it remembers a key.
KEY_MEMORY = timedelta(hours=1)
CLOCK_DIFFERENCE = timedelta(hours=1)
# A cancel is called free only after Sume has had this long to list a job that came in late.
CANCEL_GRACE = timedelta(seconds=90)
LOOK_AGAIN_SECONDS = 15
HELD_LOOK_SECONDS = 600
LOOK_AFTER_ENDING = timedelta(days=1)


class ListRefused(Exception):
    """This API key may not read Sume's list, or the list shows no keys."""


@dataclass
class Search:
    found: dict[int, RemoteJob] = field(default_factory=dict)
    # Listed in a state that we do not know, so it may be a paid job or a refusal's dead record.
    unclear: set[int] = field(default_factory=set)
    complete: bool = False
    refused: bool = False

    def lacks(self, job: Job) -> bool:
        return self.complete and job.pk not in self.found and job.pk not in self.unclear


class LookUp(Call[Search]):
    """One pass through the list serves every unsettled job that is due."""

    def __init__(self, jobs: Sequence[Job], sume: Sume) -> None:
        self.jobs = jobs
        self.sume = sume.within(CALL_SECONDS)
        self.began = timezone.now()

    def perform(self) -> Search:
        return search(self.jobs, self.sume)

    def record(self, outcome: Search) -> None:
        for job in self.jobs:
            try:
                with job.locked():
                    record_search(job, outcome)
                    if job.unsettled:
                        self._decide(job, outcome)
                    elif job.terminal and job.due_at and not job.sume_job_id:
                        self._follow_up(job, outcome)
            except Exception:
                # These jobs fall due together again, so it would stall the rest every time.
                logger.exception("job=%s could not be settled", job)

    def _is_absent(self, job: Job, outcome: Search) -> bool:
        # Under another API key, the list may be another workspace's.
        return outcome.lacks(job) and job.sent_as == self.sume.identity

    def _decide(self, job: Job, outcome: Search) -> None:
        over_at, absent = job.send_over_at or self.began, self._is_absent(job, outcome)
        if job.canceling and absent and self.began >= over_at + CANCEL_GRACE:
            job.end_unaccepted(Status.CANCELED, "Canceled; Sume has no such job.")
        elif job.status == Status.HELD:
            job.change_quietly(due_at=in_seconds(HELD_LOOK_SECONDS))
        elif self.began < over_at:
            job.change_quietly(due_at=min(over_at, in_seconds(LOOK_AGAIN_SECONDS)))
        elif job.canceling and absent:
            job.change_quietly(due_at=min(over_at + CANCEL_GRACE, in_seconds(LOOK_AGAIN_SECONDS)))
        elif not hold_if_unsafe(job, self.sume):
            cleared = absent or (outcome.refused and job.pk not in outcome.unclear)
            failures = 0 if cleared else job.failed_reads + 1
            job.change_quietly(
                may_resend=(job.may_resend or cleared) and not job.canceling,
                failed_reads=failures,
                due_at=in_seconds(LOOK_AGAIN_SECONDS if cleared else backoff(failures)),
            )

    def _follow_up(self, job: Job, outcome: Search) -> None:
        """The job ended here with a send in doubt. If Sume made it after all, its result is still worth having."""
        over_at, absent = job.send_over_at or self.began, self._is_absent(job, outcome)
        cannot_tell = outcome.refused or outcome.lacks(job)
        if absent and self.began >= over_at + CANCEL_GRACE:
            if job.abandoned:
                job.book(0)
                job.note("Sume has no such job, so nothing was charged.")
            job.change_quietly(due_at=None)
        elif cannot_tell and self.began >= max(over_at, job.ended_at or over_at) + LOOK_AFTER_ENDING:
            job.change_quietly(due_at=None)
        else:
            job.change_quietly(due_at=over_at + CANCEL_GRACE if absent else in_seconds(HELD_LOOK_SECONDS))


def search(jobs: Sequence[Job], sume: Sume) -> Search:
    """Page back to before the first send."""
    wanted, result = {str(job.uuid): job.pk for job in jobs}, Search()
    try:
        for page in paid_since(min(job.unsettled_since or job.created_at for job in jobs), sume):
            for remote in page:
                if (pk := wanted.get(remote.key.partition(":")[0])) is None:
                    continue
                if remote.state is None:
                    result.unclear.add(pk)
                else:
                    result.found.setdefault(pk, remote)
            if len(result.found) == len(wanted):
                return result
        result.complete = True
    except ListRefused:
        result.refused = True
    except SumeError:
        pass
    return result


def paid_since(moment: datetime, sume: Sume) -> Iterator[list[RemoteJob]]:
    """Sume's list, a page at a time. A failed job may be a refusal's dead record, so it counts as nothing."""
    cursor = ""
    while True:
        try:
            page = sume.jobs(after=cursor)
        except Refused as error:
            if error.forbids_route:
                raise ListRefused from error
            raise
        if not page.shows_keys:
            raise ListRefused
        yield [remote for remote in page.jobs if remote.state is not State.FAILED]
        oldest = page.jobs[-1].created_at if page.jobs else None
        if not (cursor := page.next_cursor) or (oldest and oldest < moment - CLOCK_DIFFERENCE):
            return


def record_search(job: Job, outcome: Search) -> None:
    """Adopt the job if it was found. Call it inside `job.locked()`."""
    if remote := outcome.found.get(job.pk):
        adopt(job, remote, "Found at Sume under its key.")
    elif outcome.complete:
        job.change_quietly(checked_at=timezone.now())


def hold_if_unsafe(job: Job, sume: Sume) -> bool:
    """Hold an unsettled job whose key Sume might not recognise, as a resend could then be a second charge."""
    if job.sent_as != sume.identity:
        hold(job, "api_key_changed", "The API key or host changed while it was unknown whether Sume had this job.")
    # A send that is claimed now may leave as late as this.
    elif in_seconds(CALL_SECONDS) >= (job.unsettled_since or job.created_at) + KEY_MEMORY:
        hold(job, "outcome_unknown", "For an hour, Sume has not confirmed whether it has this job.")
    return job.status == Status.HELD


def hold(job: Job, code: str, message: str, **changes: Any) -> None:
    job.move(
        Status.HELD,
        f"Held: {message}",
        error_code=code,
        error_message=message,
        may_resend=False,
        due_at=in_seconds(LOOK_AGAIN_SECONDS),
        **changes,
    )
    alerts.job_is_held(job)
