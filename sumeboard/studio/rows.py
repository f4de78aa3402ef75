"""Jobs as a live region, for any page that lists some."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone

from jobs.models import Job, Status, Workspace
from jobs.models.jobs import TERMINAL, JobQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.shell import shell_regions
from sumeboard.studio.cards import cards
from sumeboard.web.live import Region, changes


class Glance(NamedTuple):
    """All that an unchanged refresh reads of a job."""

    pk: int
    submission: int
    version: int
    status: str
    checked_at: datetime | None


def glance_at(jobs: JobQuerySet) -> list[Glance]:
    return [Glance(*row) for row in jobs.values_list("pk", "submission", "version", "status", "checked_at")]


def versions(glances: Sequence[Glance]) -> dict[int, str]:
    line = _state_of_the_line() if any(job.status == Status.WAITING for job in glances) else ""
    return {job.pk: f"{job.version}{line if job.status == Status.WAITING else ''}" for job in glances}


def jobs_region(request: HttpRequest, glances: Sequence[Glance], template: str) -> Region:
    def render(keys: Sequence[str]) -> dict[str, str]:
        drawn = cards(Actor.of(request), Job.objects.filter(pk__in=keys))
        return {
            str(card.job.pk): render_to_string(template, {"card": card, "job": card.job}, request) for card in drawn
        }

    return Region("jobs", {str(pk): version for pk, version in versions(glances).items()}, render)


def refresh(
    request: HttpRequest, glances: Sequence[Glance], regions: Sequence[Region], *, busy: bool = False
) -> HttpResponse:
    unfinished = [job for job in glances if job.status not in TERMINAL]
    return changes(
        request,
        [*shell_regions(request), *regions],
        busy=busy or any(job.status != Status.HELD for job in unfinished),
        clocks={f"checked-{job.pk}": job.checked_at for job in unfinished if job.checked_at},
    )


def _state_of_the_line() -> str:
    """What a waiting job waits for can change while its own row does not."""
    workspace = Workspace.load()
    if workspace.paused_at:
        return "-paused"
    return "-delayed" if workspace.send_after and workspace.send_after > timezone.now() else ""
