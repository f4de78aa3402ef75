"""The one report behind the Spend page, its CSV and the API.

It reads the ledger once, into cells of day, project, person and model. Every grouping is a sum of those same cells,
so all groupings have the same total.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from operator import itemgetter
from typing import Any, Self

from django.db import models
from django.db.models import Count, OuterRef, Q, Subquery, Sum

from jobs import money
from jobs.models import Asset, CatalogueModel, Job
from jobs.models.ledger import RESERVING, SPENDING, LedgerQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Project, User
from sumeboard.spend.periods import Period
from sumeboard.spend.scopes import NO_CLIENT, Grouping, Scope

PLACE = ("day", "project", "user", "model")
SUMS = {
    "spent": Sum("micros", filter=Q(kind__in=SPENDING), default=0),
    "reserved": Sum("micros", filter=Q(kind__in=RESERVING), default=0),
}
# A place, and then its micros spent, reserved and unconfirmed, and its picks.
Cell = tuple[date, int, int, str, int, int, int, int]
Key = date | int | str


@dataclass(frozen=True)
class Figures:
    spent: int = 0
    reserved: int = 0
    unconfirmed: int = 0  # The part of `spent` that Sume never confirmed.
    picks: int = 0

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> Self:
        return cls(*_sums(cells))

    @property
    def used(self) -> int:
        return self.spent + self.reserved

    @property
    def per_pick(self) -> int | None:
        """All that was spent, over the results that were picked, to the nearest cent."""
        return (2 * self.spent // (self.picks * money.CENT) + 1) // 2 * money.CENT if self.picks else None


@dataclass(frozen=True)
class Row:
    key: Key
    label: str
    figures: Figures
    scope: Scope


@dataclass(frozen=True)
class Report:
    actor: Actor
    scope: Scope
    cells: Sequence[Cell]

    @cached_property
    def total(self) -> Figures:
        return Figures.of(self._undated)

    @cached_property
    def _undated(self) -> list[Cell]:
        """The period as if it were one day: far fewer cells, for the groupings that take no notice of time."""
        groups = _grouped(self.cells, itemgetter(1, 2, 3))
        day = self.scope.period.start
        return [(day, project, person, model, *_sums(cells)) for (project, person, model), cells in groups.items()]

    def by(self, grouping: Grouping) -> list[Row]:
        """Days and months come in order, with none left out. Other rows come largest first."""
        is_dated = grouping in (Grouping.DAY, Grouping.MONTH)
        groups = _grouped(self.cells if is_dated else self._undated, self._key_of(grouping))
        rows = [
            Row(key, label, Figures.of(groups[key]), self.scope.narrowed(grouping, key))
            for key, label in self._labels(grouping, list(groups)).items()
        ]
        return rows if is_dated else sorted(rows, key=lambda row: (-row.figures.used, row.label))

    def _key_of(self, grouping: Grouping) -> Callable[[Cell], Key]:
        if grouping == Grouping.MONTH:
            months = {day: day.replace(day=1) for day in self.scope.period.days}
            return lambda cell: months[cell[0]]
        if grouping == Grouping.CLIENT:
            projects = Project.objects.filter(client__in=Client.objects.visible_to(self.actor))
            clients = dict(projects.values_list("pk", "client"))
            return lambda cell: clients.get(cell[1], NO_CLIENT)
        return itemgetter([Grouping.DAY, Grouping.PROJECT, Grouping.PERSON, Grouping.MODEL].index(grouping))

    def _labels(self, grouping: Grouping, keys: list[Key]) -> Mapping[Any, str]:
        days = self.scope.period.days
        match grouping:
            case Grouping.DAY:
                return {day: str(Period(day, day)) for day in days}
            case Grouping.MONTH:
                return {first: str(Period.month_of(first)) for first in sorted({day.replace(day=1) for day in days})}
            case Grouping.CLIENT:
                # Someone who does not manage a project is not told its client.
                rest = "No client" if self.actor.sees_all_money else "Other"
                return _names(Client.objects.all(), keys) | ({NO_CLIENT: rest} if NO_CLIENT in keys else {})
            case Grouping.PROJECT:
                return _names(Project.objects.all(), keys)
            case Grouping.PERSON:
                return _names(User.objects.all(), keys)
        return _names(CatalogueModel.objects.defer("row"), keys)


def report(actor: Actor, scope: Scope) -> Report:
    entries = scope.entries(actor)
    sums = entries.values_list(*PLACE).annotate(**SUMS)
    unconfirmed = of_unconfirmed_jobs(entries).spending().values_list(*PLACE).annotate(sum=Sum("micros"))
    # Subqueries, because in a join SQLite may read a project's whole period again for each pick.
    billed_here = _picks().filter(job=OuterRef("job"), job__project=OuterRef("project"))
    count_of_job = Subquery(billed_here.values("job").annotate(count=Count("pk")).values("count"))
    picks = of_picked_jobs(entries).annotate(picks=count_of_job).values_list("job", *PLACE, "picks").distinct()
    # Where a job was moved away or cost nothing, its entries cancel out.
    cells: list[Any] = [
        *((*cell, 0, 0) for cell in sums if any(cell[-2:])),
        *((*place, 0, 0, micros, 0) for *place, micros in unconfirmed if micros),
        *((*place, 0, 0, 0, count) for _, *place, count in picks if count),
    ]
    return Report(actor, scope, cells)


def of_unconfirmed_jobs(entries: LedgerQuerySet) -> LedgerQuerySet:
    return entries.filter(job__in=Job.objects.filter(cost_is_estimate=True))


def of_picked_jobs(entries: LedgerQuerySet) -> LedgerQuerySet:
    return entries.filter(job__in=_picks().values("job"))


def _grouped(cells: Sequence[Cell], key_of: Callable[[Cell], Any]) -> dict[Any, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        groups[key_of(cell)].append(cell)
    return groups


def _sums(cells: Sequence[Cell]) -> tuple[int, int, int, int]:
    spent, reserved, unconfirmed, picks = (sum(map(itemgetter(len(PLACE) + n), cells)) for n in range(4))
    return spent, reserved, unconfirmed, picks


def _picks() -> models.QuerySet[Asset]:
    return Asset.objects.filter(verdict=Asset.Verdict.PICKED).order_by()


def _names(rows: models.QuerySet[Any], keys: list[Key]) -> dict[Key, str]:
    return {key: str(row) for key, row in rows.in_bulk(keys).items()}
