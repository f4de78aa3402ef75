"""A statement keeps its own copy of every name and amount, so that nothing done later can change it."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NoReturn, Self, TypeVar

from django.db import connection, models
from django.utils import timezone

from jobs.models import LedgerEntry
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Project
from sumeboard.spend.periods import Period
from sumeboard.web.problems import Forbidden

M = TypeVar("M", bound=models.Model)

PERMANENT = "An issued statement never changes. Corrections go on the next one."


class IssuedRows(models.QuerySet[M]):
    def update(self, **changes: Any) -> NoReturn:
        raise Forbidden(PERMANENT)

    def delete(self) -> NoReturn:
        raise Forbidden(PERMANENT)


class Issued(models.Model):
    """Inserted once, and never saved again."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Forbidden(PERMANENT)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Forbidden(PERMANENT)


class StatementQuerySet(IssuedRows["Statement"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.all() if actor.sees_all_money else self.none()


class Statement(Issued):
    client = models.ForeignKey(Client, models.PROTECT, related_name="statements", db_index=False)
    client_name = models.CharField("addressed to", max_length=100)
    number = models.PositiveIntegerField(help_text="Each client's statements count from 1.")
    start = models.DateField()
    end = models.DateField()
    markup_percent = models.DecimalField("markup (%)", max_digits=6, decimal_places=2)
    cost_micros = models.BigIntegerField()
    billed_micros = models.BigIntegerField()
    seal = models.CharField(max_length=64, unique=True, help_text="A digest of what its preview showed.")
    issued_at = models.DateTimeField(default=timezone.now)
    issued_by = models.TextField()

    objects = StatementQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["client", "number"], name="one_statement_per_number")]

    def __str__(self) -> str:
        return f"Statement {self.number} for {self.client_name}"

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)

    @property
    def margin_micros(self) -> int:
        return self.billed_micros - self.cost_micros


class StatementLine(Issued):
    class Part(models.IntegerChoices):
        PERIOD = 1, "Work in this period"
        EARLIER = 2, "Earlier work, not billed before"
        CORRECTIONS = 3, "Corrections to earlier statements"

    statement = models.ForeignKey(Statement, models.PROTECT, related_name="lines")
    part = models.PositiveSmallIntegerField(choices=Part)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    project_name = models.CharField("project", max_length=100)
    reference = models.CharField(max_length=100, blank=True)
    cost_micros = models.BigIntegerField()
    billed_micros = models.BigIntegerField(help_text="Whole cents.")

    objects = IssuedRows["StatementLine"].as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name = "line"

    def __str__(self) -> str:
        return self.project_name

    @property
    def margin_micros(self) -> int:
        return self.billed_micros - self.cost_micros


class BilledEntry(Issued):
    """Says which statement covers a ledger entry. Its primary key is why none is billed twice."""

    entry = models.OneToOneField(LedgerEntry, models.PROTECT, primary_key=True, related_name="billed")
    statement = models.ForeignKey(Statement, models.PROTECT, related_name="entries")
    markup_percent = models.DecimalField(max_digits=6, decimal_places=2)

    objects = IssuedRows["BilledEntry"].as_manager()

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    @staticmethod
    def record(statement: Statement, markups: Iterable[tuple[int, Decimal]]) -> None:
        """By entry id. Building a model for each would hold SQLite's write lock several times as long."""
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO spend_billedentry (statement_id, entry_id, markup_percent) VALUES (%s, %s, %s)",
                [(statement.pk, *markup) for markup in markups],
            )
