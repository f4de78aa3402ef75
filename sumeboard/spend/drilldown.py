"""The jobs behind a figure of a report."""

from dataclasses import dataclass
from datetime import date

from django.db import models

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.spend.reports import SUMS, of_picked_jobs, of_unconfirmed_jobs
from sumeboard.spend.scopes import Scope


class Only(models.TextChoices):
    SPENT = "spent", "Charged"
    RESERVED = "reserved", "Still reserved"
    UNCONFIRMED = "unconfirmed", "Unconfirmed"
    PICKED = "picked", "With a pick"


@dataclass(frozen=True)
class Line:
    job: Job
    day: date
    spent: int
    reserved: int
    is_member: bool

    @property
    def prompt(self) -> str | None:
        """Finance sees every job's money, but the work only in their own projects."""
        return self.job.prompt if self.is_member else None


def jobs_behind(
    actor: Actor, scope: Scope, *, only: Only | None, cursor: int | None, limit: int
) -> tuple[list[Line], int | None]:
    """One page, newest first, and the cursor of the next. Jobs that add nothing to the figure are left out."""
    entries = scope.entries(actor)
    if cursor:
        entries = entries.filter(job__lt=cursor)
    if only == Only.UNCONFIRMED:
        entries = of_unconfirmed_jobs(entries)
    elif only == Only.PICKED:
        entries = of_picked_jobs(entries)
    nothing = {only.value: 0} if only in (Only.SPENT, Only.RESERVED) else {"spent": 0, "reserved": 0}
    sums = entries.values_list("job").annotate(ordered=models.Min("day"), **SUMS).exclude(**nothing)
    found = list(sums.order_by("-job")[: limit + 1])
    jobs = Job.objects.select_related("project", "user", "model").defer("model__row", "body", "input")
    by_id = jobs.in_bulk([job_id for job_id, *_ in found])
    joined = set(actor.projects().values_list("pk", flat=True))
    lines = [
        Line(by_id[job_id], day, spent, reserved, is_member=by_id[job_id].project_id in joined)
        for job_id, day, spent, reserved in found[:limit]
    ]
    return lines, lines[-1].job.pk if len(found) > limit else None
