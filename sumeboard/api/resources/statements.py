"""What a client is billed. For administrators and finance."""

from datetime import date, datetime
from decimal import Decimal
from typing import Self

from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, Field

from jobs import money
from sumeboard.accounts.actions.clients import find_client
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import Day, Days, given
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, Dollars, Id, StrictId, example
from sumeboard.spend.actions import statements
from sumeboard.spend.models import Statement, StatementLine
from sumeboard.spend.periods import Period

router = Router(tags=["Clients and statements"])


class StatementFilter(Schema):
    client: Id | None = None


class Billable(Days):
    client: Id
    since: Day
    until: Day


class NewStatement(
    Body, Billable, json_schema_extra=example(client=1, since="2027-01-01", until="2027-01-31", seal="9f2c" * 16)
):
    client: StrictId
    seal: str = Field(
        pattern=r"^[0-9a-f]{64}$", description="From the preview. If the figures have changed since, 409."
    )


class LineOut(BaseModel, title="Statement line"):
    item: str
    project: int
    project_name: str
    reference: str
    cost_usd: Dollars
    billed_usd: Dollars

    @classmethod
    def of(cls, line: StatementLine) -> Self:
        return cls(
            item=line.get_part_display(),
            project=line.project_id,
            project_name=line.project_name,
            reference=line.reference,
            cost_usd=money.as_decimal(line.cost_micros),
            billed_usd=money.as_decimal(line.billed_micros),
        )


class Totals(BaseModel):
    """`cost_usd` and `markup_percent` are not for the client's eyes."""

    client: int
    client_name: str
    number: int
    since: date
    until: date
    markup_percent: Decimal
    cost_usd: Dollars
    billed_usd: Dollars
    lines: list[LineOut]

    @classmethod
    def of(cls, paper: statements.Paper, **more: object) -> Self:
        statement = paper.statement
        return cls(
            client=statement.client_id,
            client_name=statement.client_name,
            number=statement.number,
            since=statement.start,
            until=statement.end,
            markup_percent=statement.markup_percent,
            cost_usd=money.as_decimal(statement.cost_micros),
            billed_usd=money.as_decimal(statement.billed_micros),
            lines=[LineOut.of(line) for line in paper.lines],
            **more,
        )


class StatementOut(Totals, title="Statement"):
    id: int
    issued_at: datetime
    issued_by: str


class StatementPreview(Totals):
    seal: str = Field(description="Send it back to issue exactly this.")
    unconfirmed_usd: Dollars = Field(description="The part of `cost_usd` that Sume never confirmed.")
    reserved_usd: Dollars = Field(description="For jobs that are still running, and go on a later statement.")


@router.get("/statements", response={200: Page[StatementOut], **REFUSALS}, summary="List statements, newest first")
def list_statements(request: ApiRequest, filters: Query[StatementFilter], paging: Query[Paging]) -> Page[StatementOut]:
    seen = Statement.objects.visible_to(request.auth).filter(given(client=filters.client))
    found, cursor = paging.cut(seen.prefetch_related("lines"))
    return Page(items=[_present(statements.Paper(each, list(each.lines.all()))) for each in found], next_cursor=cursor)


@router.get("/statements/preview", response={200: StatementPreview, **REFUSALS}, summary="Preview a statement")
def preview_statement(request: ApiRequest, asked: Query[Billable]) -> StatementPreview:
    """All that the client has not been billed for, up to the end of the period."""
    preview = statements.preview(
        request.auth, find_client(request.auth, asked.client), Period(asked.since, asked.until)
    )
    return StatementPreview.of(
        preview.paper,
        seal=preview.paper.statement.seal,
        unconfirmed_usd=money.as_decimal(preview.unconfirmed_micros),
        reserved_usd=money.as_decimal(preview.reserved_micros),
    )


@router.post("/statements", response={201: StatementOut, **REFUSALS}, summary="Issue a statement")
def issue_statement(request: ApiRequest, body: NewStatement) -> Status[StatementOut]:
    """It can never be changed. The same `seal` again gets the same statement."""
    client, period = find_client(request.auth, body.client), Period(body.since, body.until)
    return Status(201, get_statement(request, statements.issue(request.auth, client, period, seal=body.seal).pk))


@router.get("/statements/{int:id}", response={200: StatementOut, **REFUSALS}, summary="Get a statement")
def get_statement(request: ApiRequest, id: int) -> StatementOut:
    return _present(statements.find_statement(request.auth, id))


def _present(paper: statements.Paper) -> StatementOut:
    statement = paper.statement
    return StatementOut.of(paper, id=statement.pk, issued_at=statement.issued_at, issued_by=statement.issued_by)
