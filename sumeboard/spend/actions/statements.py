"""Bills a client for every charge and correction, up to a period's end, that no statement has covered yet."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from django.db import IntegrityError, transaction
from django.db.models import BigIntegerField, Case, F, OuterRef, Q, Subquery, Sum, Value, When
from django.db.models.functions import Coalesce

from jobs import money
from jobs.actions.create import fingerprint_of
from jobs.models import LedgerEntry
from jobs.models.ledger import Kind, LedgerQuerySet
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Project
from sumeboard.spend.models import BilledEntry, Statement, StatementLine
from sumeboard.spend.periods import Period
from sumeboard.spend.reports import of_unconfirmed_jobs
from sumeboard.web.problems import Conflict, NotFound

Part = StatementLine.Part
TERMS = ("part", "project", "markup")
CHANGED = "The figures have changed since this preview, so nothing was issued. Check them again."


@dataclass(frozen=True)
class Paper:
    """A statement and its lines, issued or not."""

    statement: Statement
    lines: list[StatementLine]


@dataclass(frozen=True)
class Preview:
    paper: Paper
    unconfirmed_micros: int
    reserved_micros: int


def find_statement(actor: Actor, statement_id: int) -> Paper:
    if statement := Statement.objects.visible_to(actor).filter(pk=statement_id).first():
        return Paper(statement, list(statement.lines.all()))
    raise NotFound("There is no such statement.")


def preview(actor: Actor, client: Client, period: Period) -> Preview:
    actor.require_bookkeeper()
    unbilled = _unbilled(client, period)
    paper = _draw_up(client, period, unbilled.values_list(*TERMS).annotate(total=Sum("micros")))
    running = LedgerEntry.objects.filter(project__client=client, day__range=(period.start, period.end)).reserving()
    return Preview(paper, of_unconfirmed_jobs(unbilled).total(), running.total())


def issue(actor: Actor, client: Client, period: Period, *, seal: str) -> Statement:
    """Issue exactly what the preview with this `seal` showed. A repeat gets the same statement."""
    actor.require_bookkeeper()
    try:
        with transaction.atomic():
            client = Client.objects.select_for_update().get(pk=client.pk)
            return client.statements.filter(seal=seal).first() or _issue(actor, client, period, seal)
    except IntegrityError:
        # A project changed hands, and its other client's statement was issued first.
        raise Conflict(CHANGED, code="statement_changed") from None


def _issue(actor: Actor, client: Client, period: Period, seal: str) -> Statement:
    # Read once, so that the lines and the entries marked as billed are the same, whatever is posted meanwhile.
    entries = list(_unbilled(client, period).values_list("pk", *TERMS, "micros"))
    paper = _draw_up(client, period, (entry[1:] for entry in entries))
    statement = paper.statement
    if not paper.lines:
        raise Conflict(f"{client} has nothing left to bill up to the end of {period}.", code="nothing_to_bill")
    if statement.seal != seal:
        raise Conflict(CHANGED, code="statement_changed")
    statement.issued_by = str(actor)
    Statement.objects.bulk_create([statement])
    StatementLine.objects.bulk_create(paper.lines)
    BilledEntry.record(statement, ((pk, markup) for pk, _, _, markup, _ in entries))
    what = f"Issued statement {statement.number} to {client} for {period}: {money.as_text(statement.billed_micros)}."
    audit.record(actor, audit.Topic.BOOKS, what)
    return statement


def _unbilled(client: Client, period: Period) -> LedgerQuerySet:
    """A correction to billed work goes to the client who was billed, at that markup, so a credit is what they paid."""
    first = BilledEntry.objects.filter(entry__job=OuterRef("job"), entry__project=OuterRef("project")).order_by("pk")

    def as_first_billed(column: str) -> Case:
        return Case(When(kind=Kind.CORRECTION, then=Subquery(first.values(column)[:1])))

    billed_before = StatementLine.objects.filter(statement__client=client).values("project")
    projects = Project.objects.filter(Q(client=client) | Q(pk__in=billed_before))
    return (
        LedgerEntry.objects.spending()
        .filter(project__in=projects, day__lte=period.end, billed=None)
        .alias(first_payer=as_first_billed("statement__client"))
        .alias(payer=Coalesce("first_payer", F("project__client"), output_field=BigIntegerField()))
        .filter(payer=client.pk)
        .annotate(
            markup=Coalesce(as_first_billed("markup_percent"), Value(client.markup_percent)),
            part=Case(
                When(first_payer__isnull=False, then=Part.CORRECTIONS.value),
                When(day__lt=period.start, then=Part.EARLIER.value),
                default=Part.PERIOD.value,
            ),
        )
    )


def _draw_up(client: Client, period: Period, amounts: Iterable[tuple[int, int, Decimal, int]]) -> Paper:
    """Each line is rounded once, and the total is the sum of the lines."""
    costs, marked_up = defaultdict[tuple[int, int], int](int), defaultdict[tuple[int, int], Decimal](Decimal)
    for part, project_id, markup, micros in amounts:
        costs[part, project_id] += micros
        marked_up[part, project_id] += micros * (1 + markup / 100)
    projects = Project.objects.in_bulk({project_id for _, project_id in costs})
    statement = Statement(
        client=client,
        client_name=client.name,
        number=client.statements.count() + 1,
        start=period.start,
        end=period.end,
        markup_percent=client.markup_percent,
    )
    lines = [
        StatementLine(
            statement=statement,
            part=part,
            project_id=project_id,
            project_name=projects[project_id].name,
            reference=projects[project_id].reference,
            cost_micros=cost,
            billed_micros=int((marked_up[part, project_id] / money.CENT).to_integral_value(ROUND_HALF_UP)) * money.CENT,
        )
        for (part, project_id), cost in costs.items()
        if cost or marked_up[part, project_id]
    ]
    lines.sort(key=lambda line: (line.part, line.project_name.casefold(), line.project_id))
    statement.cost_micros = sum(line.cost_micros for line in lines)
    statement.billed_micros = sum(line.billed_micros for line in lines)
    shown = [[line.part, line.project_name, line.reference, line.cost_micros, line.billed_micros] for line in lines]
    statement.seal = fingerprint_of([client.pk, client.name, statement.number, period.query(), shown])
    return Paper(statement, lines)
