from datetime import date
from typing import Self
from uuid import UUID

from ninja import Query, Router, Schema
from pydantic import BaseModel, ConfigDict, Field

from jobs import money
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Dollars, Id, Name
from sumeboard.spend.drilldown import Line, Only, jobs_behind
from sumeboard.spend.periods import Period
from sumeboard.spend.reports import Figures, report
from sumeboard.spend.scopes import Grouping, Scope

router = Router(tags=["Money"])


class SpendFilters(Schema):
    month: str | None = Field(None, description="YYYY-MM. With no month and no range, this month.")
    start: date | None = Field(None, description="The first day of a range, in the site's time zone.")
    end: date | None = Field(None, description="The last day of that range.")
    project: Id | None = None
    client: int | None = Field(None, ge=0, lt=2**63, description="0 for projects that have none.")
    person: Id | None = None
    model: Name | None = None
    token: Id | None = None

    def scope(self) -> Scope:
        period = Period.asked(self.month, self.start, self.end)
        return Scope(period, self.project, self.client, self.person, self.model, self.token)


class Amounts(BaseModel):
    spent_usd: Dollars
    reserved_usd: Dollars = Field(description="Held for jobs that have no final cost yet.")
    unconfirmed_usd: Dollars = Field(description="The part of `spent_usd` that Sume never confirmed.")
    picks: int
    per_pick_usd: Dollars | None

    @classmethod
    def of(cls, figures: Figures, **more: object) -> Self:
        return cls(
            spent_usd=money.as_decimal(figures.spent),
            reserved_usd=money.as_decimal(figures.reserved),
            unconfirmed_usd=money.as_decimal(figures.unconfirmed),
            picks=figures.picks,
            per_pick_usd=None if figures.per_pick is None else money.as_decimal(figures.per_pick),
            **more,
        )


class SpendRow(Amounts):
    key: str = Field(description="The value of the filter of that name. For a day or a month, its first date.")
    label: str


class Spend(BaseModel):
    start: date
    end: date
    by: Grouping
    total: Amounts
    items: list[SpendRow]


class SpentOnJob(BaseModel):
    model_config = ConfigDict(title="Spend on a job")

    id: UUID
    day: date
    project: int
    person: int
    person_name: str
    model: str
    spent_usd: Dollars
    reserved_usd: Dollars
    unconfirmed: bool
    prompt: str | None = Field(description="Null unless you are a member of the project.")

    @classmethod
    def of(cls, line: Line) -> Self:
        job = line.job
        return cls(
            id=job.uuid,
            day=line.day,
            project=job.project_id,
            person=job.user_id,
            person_name=str(job.user),
            model=job.model_id,
            spent_usd=money.as_decimal(line.spent),
            reserved_usd=money.as_decimal(line.reserved),
            unconfirmed=job.cost_is_estimate,
            prompt=line.prompt,
        )


@router.get("/spend", response={200: Spend, **REFUSALS}, summary="Report spend")
def get_spend(request: ApiRequest, filters: Query[SpendFilters], by: Grouping = Grouping.DAY) -> Spend:
    """Whole projects for their managers and for finance. Other members get what they spent themselves."""
    found = report(request.auth, filters.scope())
    return Spend(
        start=found.scope.period.start,
        end=found.scope.period.end,
        by=by,
        total=Amounts.of(found.total),
        items=[SpendRow.of(row.figures, key=str(row.key), label=row.label) for row in found.by(by)],
    )


@router.get("/spend/jobs", response={200: Page[SpentOnJob], **REFUSALS}, summary="List the jobs behind a figure")
def list_spend_jobs(
    request: ApiRequest, filters: Query[SpendFilters], paging: Query[Paging], only: Only | None = None
) -> Page[SpentOnJob]:
    """Newest first. Jobs that cost nothing are left out."""
    lines, older = jobs_behind(request.auth, filters.scope(), only=only, cursor=paging.cursor, limit=paging.limit)
    return Page[SpentOnJob](items=[SpentOnJob.of(line) for line in lines], next_cursor=str(older) if older else None)
