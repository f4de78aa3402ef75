from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, NoReturn, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from jobs.bulk import insert_rows
from jobs.models.catalogue import CatalogueModel
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Token, User

if TYPE_CHECKING:
    from jobs.models.jobs import Job

JOBS_PER_QUERY = 500


class Kind(models.TextChoices):
    RESERVATION = "reservation"
    RELEASE = "release"
    CHARGE = "charge"
    CORRECTION = "correction"


RESERVING = (Kind.RESERVATION, Kind.RELEASE)
SPENDING = (Kind.CHARGE, Kind.CORRECTION)


class AppendOnly(Exception):
    """A ledger entry is never changed or deleted. Post a correction."""


class LedgerQuerySet(models.QuerySet["LedgerEntry"]):
    def visible_to(self, actor: Actor) -> Self:
        """Managers and finance see whole projects, and other members what they spent themselves."""
        if actor.sees_all_money:
            return self.all()
        return self.filter(Q(project__in=actor.money_projects()) | Q(user=actor.user, project__in=actor.projects()))

    def spending(self) -> Self:
        return self.filter(kind__in=SPENDING)

    def reserving(self) -> Self:
        return self.filter(kind__in=RESERVING)

    def total(self) -> int:
        return int(self.aggregate(total=models.Sum("micros", default=0))["total"])

    def post(self, jobs: Sequence[Job], *, reason: str = "", by: User | None = None) -> None:
        """Append whatever makes the ledger agree with these jobs' reservation, cost and project. Safe to repeat.

        Call it in the transaction that changed them, while their rows are locked.
        """
        for start in range(0, len(jobs), JOBS_PER_QUERY):
            some = jobs[start : start + JOBS_PER_QUERY]
            booked: dict[int, Counter[tuple[int, bool]]] = defaultdict(Counter)
            earlier = LedgerEntry.objects.filter(job__in=[job.pk for job in some])
            # A job keeps its first entry's day, or after a change of time zone its entries would not cancel out.
            days = {job.pk: timezone.localdate(job.created_at, timezone.get_default_timezone()) for job in some}
            for job_id, project_id, kind, micros, day in earlier.values_list("job", "project", "kind", "micros", "day"):
                days[job_id] = day
                booked[job_id][project_id, kind in SPENDING] += micros
            entries = [entry for job in some for entry in _differences(job, days[job.pk], booked[job.pk])]
            insert_rows(LedgerEntry(reason=reason, by=by), entries)

    def update(self, **changes: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class LedgerEntry(models.Model):
    """A signed amount. A job's entries add up to its reservation while that stands, and then to its cost."""

    job = models.ForeignKey("Job", models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=12, choices=Kind)
    micros = models.BigIntegerField()
    day = models.DateField(help_text="When the job was ordered, in the site's time zone. Budgets and reports use this.")
    at = models.DateTimeField(default=timezone.now, help_text="When this entry was written.")
    project = models.ForeignKey(Project, models.PROTECT, related_name="entries")
    user = models.ForeignKey(User, models.PROTECT, related_name="entries", db_index=False)
    token = models.ForeignKey(Token, models.PROTECT, null=True, related_name="entries", db_index=False)
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="entries", db_index=False)
    reason = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    objects = LedgerQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "ledger"
        indexes = [
            models.Index(fields=["id"], name="ledger_corrections", condition=Q(kind=Kind.CORRECTION.value)),
            # Each holds the amount too, so that budgets and reports are read from the index alone.
            models.Index(fields=["day", "project", "user", "model", "kind", "micros"], name="ledger_by_day"),
            models.Index(fields=["project", "day", "user", "model", "kind", "micros"], name="ledger_by_project"),
            # Budgets are summed while submits wait, and these narrow ones are the quickest to add up.
            models.Index(fields=["day", "micros"], name="ledger_site_amounts"),
            models.Index(fields=["project", "day", "micros"], name="ledger_project_amounts"),
            models.Index(fields=["user", "day", "micros"], name="ledger_by_user"),
            models.Index(fields=["token", "day", "micros"], name="ledger_by_token"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly


def _differences(job: Job, day: date, booked: Counter[tuple[int, bool]]) -> Iterator[dict[str, object]]:
    """`booked` has the job's totals so far, by project and by whether they were spent or only reserved."""
    is_costed = job.cost_micros is not None
    wanted = Counter({(job.project_id, is_costed): job.reserved_micros if job.cost_micros is None else job.cost_micros})
    was_charged = any(spent for _, spent in booked)
    for project_id, spent in sorted(booked.keys() | wanted.keys(), key=lambda place: place[::-1]):
        if not (micros := wanted[project_id, spent] - booked[project_id, spent]):
            continue
        if spent:
            kind = Kind.CORRECTION if was_charged else Kind.CHARGE
        else:
            kind = Kind.RESERVATION if micros > 0 else Kind.RELEASE
        yield {
            "job_id": job.pk,
            "kind": kind,
            "micros": micros,
            "day": day,
            "project_id": project_id,
            "user_id": job.user_id,
            "token_id": job.token_id,
            "model_id": job.model_id,
        }
