"""Watches many jobs with one request, by listing those that are still running: one that has left is worth a read.

Sweeps are paid for out of the single reads that they replace, so they never add to the requests that Sume gets.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from jobs.engine.calls import CALL_SECONDS, Call, in_seconds, seconds_since
from jobs.engine.outcomes import poll_interval, record_start
from jobs.engine.watch import cue
from jobs.models import Job, Status, Workspace
from jobs.sume import Refused, State, Sume, SumeError

FASTEST_SECONDS = 0.25
# Sweeps use this share of the single reads' rate, and come this much sooner than a single read would.
MARGIN = 0.8
MOST_PAGES = 5
AFTER_FAILURE_SECONDS = 5
AFTER_REFUSAL_SECONDS = 600


class Watched(NamedTuple):
    pk: int
    status: str
    interval: float


@dataclass
class Track:
    """What the sweeps of one state remember between them."""

    state: State
    began: datetime | None = None
    pages: int = 1
    # None before the first sweep. A job is cued only as it leaves, so a list that lags cannot cause a storm of reads.
    listed: set[str] | None = None
    # Jobs that the last sweep should have shown and did not. They are read singly, so they pay for no sweep.
    missed: set[str] = field(default_factory=set)


@dataclass
class Listing:
    ids: set[str] = field(default_factory=set)
    pages: int = 0
    complete: bool = False


class Sweep(Call[Listing | SumeError]):
    def __init__(self, track: Track, watched: dict[str, Watched], sume: Sume) -> None:
        self.track = track
        self.watched = watched
        self.sume = sume.within(CALL_SECONDS)
        self.began = track.began = timezone.now()

    def perform(self) -> Listing | SumeError:
        listing, cursor = Listing(), ""
        while not listing.complete and listing.pages < MOST_PAGES:
            try:
                page = self.sume.jobs(state=self.track.state, after=cursor)
            except SumeError as error:
                return error
            listing.ids.update(job.id for job in page.jobs if job.state is self.track.state)
            listing.pages += 1
            cursor = page.next_cursor
            listing.complete = not cursor
        return listing

    def record(self, outcome: Listing | SumeError) -> None:
        if isinstance(outcome, SumeError):
            pause = AFTER_REFUSAL_SECONDS if isinstance(outcome, Refused) else AFTER_FAILURE_SECONDS
            Workspace.row().update(sweep_after=in_seconds(pause))
            return
        seen = [job for sume_id, job in self.watched.items() if sume_id in outcome.ids]
        if self.track.state is State.PROCESSING:
            if outcome.complete:
                cue(Job.objects.at_sume().filter(pk__in=self._gone_from(outcome.ids)))
            for job in Job.objects.filter(pk__in=[job.pk for job in seen if job.status == Status.QUEUED]):
                with job.locked():
                    record_start(job)
        self._count_as_read(seen)
        self.track.pages, self.track.listed = outcome.pages, outcome.ids
        self.track.missed = {id_ for id_, job in self.watched.items() if job.status == self.track.state} - outcome.ids

    def _gone_from(self, listed: set[str]) -> list[int]:
        before = self.track.listed
        return [
            job.pk
            for sume_id, job in self.watched.items()
            if sume_id not in listed and (job.status == Status.PROCESSING if before is None else sume_id in before)
        ]

    def _count_as_read(self, seen: Sequence[Watched]) -> None:
        by_interval = defaultdict(list)
        for job in seen:
            by_interval[round(job.interval, 0)].append(job.pk)
        # A job that is already due may have been cued, and one being canceled has a request to repeat.
        undisturbed = Job.objects.at_sume().filter(due_at__gt=timezone.now(), cancel_requested_at=None)
        with transaction.atomic():
            for interval, pks in by_interval.items():
                undisturbed.filter(pk__in=pks).update(due_at=in_seconds(interval), checked_at=self.began)
            undisturbed.filter(pk__in=[job.pk for job in seen]).exclude(delay_code="").touch(delay_code="")


class Sweeper:
    def __init__(self) -> None:
        self.processing = Track(State.PROCESSING)
        self.queued = Track(State.QUEUED)

    def claim(self, workspace: Workspace, sume: Sume, under_way: Sequence[Sweep]) -> Iterator[Sweep]:
        if workspace.sweep_after and workspace.sweep_after > timezone.now():
            return
        if not _has_rested(self.processing, FASTEST_SECONDS):
            return
        rows = Job.objects.at_sume().values_list("sume_job_id", "pk", "status", "poll_hint", "accepted_at")
        watched = {str(id_): Watched(pk, status, poll_interval(hint, at)) for id_, pk, status, hint, at in rows}
        busy = [sweep.track.state for sweep in under_way]
        covered = [job for id_, job in watched.items() if id_ not in self._track_of(job).missed]
        for track, period in self._periods(covered):
            if track.state not in busy and _has_rested(track, period):
                yield Sweep(track, watched, sume)

    def _track_of(self, job: Watched) -> Track:
        return self.queued if job.status == Status.QUEUED else self.processing

    def _periods(self, jobs: list[Watched]) -> list[tuple[Track, float]]:
        """How often each state can be swept. Never, if single reads would be cheaper."""
        if not jobs:
            return []
        slowest = MARGIN * min(job.interval for job in jobs)
        requests_per_second = MARGIN * sum(1 / job.interval for job in jobs)
        periods = []
        if any(job.status == Status.QUEUED for job in jobs):
            periods.append((self.queued, slowest))
            requests_per_second -= self.queued.pages / slowest
        if requests_per_second < self.processing.pages / slowest:
            return []
        return [(self.processing, self.processing.pages / requests_per_second), *periods]


def _has_rested(track: Track, seconds: float) -> bool:
    return track.began is None or seconds_since(track.began) >= seconds
