"""Which part of the ledger a report covers."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from django.db import models

from jobs.models import LedgerEntry
from jobs.models.ledger import LedgerQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client
from sumeboard.spend.periods import Period

NO_CLIENT = 0
FILTERS = ("project", "client", "person", "model", "token")


class Grouping(models.TextChoices):
    DAY = "day"
    MONTH = "month"
    PROJECT = "project"
    CLIENT = "client"
    PERSON = "person"
    MODEL = "model"


@dataclass(frozen=True)
class Scope:
    period: Period
    project: int | None = None
    client: int | None = None
    person: int | None = None
    model: str | None = None
    token: int | None = None

    def entries(self, actor: Actor) -> LedgerQuerySet:
        columns = {"project": self.project, "user": self.person, "model": self.model, "token": self.token}
        entries = LedgerEntry.objects.visible_to(actor).filter(
            day__range=(self.period.start, self.period.end), **{name: key for name, key in columns.items() if key}
        )
        if self.client is None:
            return entries
        clients = Client.objects.visible_to(actor)
        if self.client == NO_CLIENT:
            return entries.exclude(project__client__in=clients)
        return entries.filter(project__client__in=clients.filter(pk=self.client))

    def narrowed(self, grouping: Grouping, key: Any) -> Self:
        """The part that one row of a report covers."""
        if not isinstance(key, date):
            return replace(self, **{grouping.value: key})
        span = Period(key, key) if grouping == Grouping.DAY else Period.month_of(key)
        return replace(self, period=span.within(self.period))

    def query(self) -> dict[str, str]:
        """For a page's address. A page that is given no project shows the switcher's."""
        filters = {name: str(key) for name in FILTERS if (key := getattr(self, name)) is not None}
        return {**self.period.query(), "project": "all", **filters}
