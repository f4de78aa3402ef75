from datetime import date
from typing import Self
from uuid import UUID

from ninja import Query, Router
from pydantic import BaseModel, Field

from jobs import money
from sumeboard.accounts.models import User
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Dollars, Id, Name, dollars
from sumeboard.spend.drilldown import Line, Only, jobs_behind
from sumeboard.spend.periods import Period, today
from sumeboard.spend.reports import Figures, report
from sumeboard.spend.scopes import Grouping, Scope

router = Router(tags=["Money"])

NOBODY = -1


class SpendFilter(WhoAndWhen):
    client: int | None = Field(None, ge=0, lt=2**53, description="0 for projects that have none.")
    model: Name | None = None
    token: Id | None = None

    def scope(self) -> Scope:
        """A missing end is that of the month: `until` of this one, and `since` of the one that the range ends in."""
        until = self.until or Period.month_of(max(self.since or today(), today())).end
        period = Period(self.since or until.replace(day=1), until)
        return Scope(period, self.project, self.client, self._person_id(), self.model, self.token)

    def _person_id(self) -> int | None:
        if not self.user:
            return None
        return User.objects.filter(username=self.user).values_list("pk", flat=True).first() or NOBODY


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
            per_pick_usd=dollars(figures.per_pick),
            **more,
        )


class SpendRow(Amounts):
    key: str = Field(description="What to filter by: an id, a username, a model, or a first day.")
    label: str


class Spend(Page[SpendRow]):
    since: date
    until: date
    by: Grouping
    total: Amounts = Field(description="Of all pages.")


class SpentOnJob(BaseModel, title="Spend on a job"):
    id: UUID
    day: date
    project: int
    user: str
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
            user=job.user.username,
            model=job.model_id,
            spent_usd=money.as_decimal(line.spent),
            reserved_usd=money.as_decimal(line.reserved),
            unconfirmed=job.cost_is_estimate,
            prompt=line.prompt,
        )


@router.get("/spend", response={200: Spend, **REFUSALS}, summary="Report spend")
def get_spend(
    request: ApiRequest, filters: Query[SpendFilter], paging: Query[Paging], by: Grouping = Grouping.DAY
) -> Spend:
    """This month's, unless you give days. Managers and finance get whole projects, and others their own spend."""
    found = report(request.auth, filters.scope())
    rows, cursor = paging.cut_list(found.by(by))
    people = User.objects.filter(pk__in=[str(row.key) for row in rows if by == Grouping.PERSON])
    usernames: dict[object, str] = {person.pk: person.username for person in people}
    return Spend(
        since=found.scope.period.start,
        until=found.scope.period.end,
        by=by,
        total=Amounts.of(found.total),
        items=[SpendRow.of(row.figures, key=usernames.get(row.key, str(row.key)), label=row.label) for row in rows],
        next_cursor=cursor,
    )


@router.get("/spend/jobs", response={200: Page[SpentOnJob], **REFUSALS}, summary="List the jobs behind a figure")
def list_spend_jobs(
    request: ApiRequest, filters: Query[SpendFilter], paging: Query[Paging], only: Only | None = None
) -> Page[SpentOnJob]:
    """Newest first. Jobs that cost nothing are left out."""
    lines, older = jobs_behind(request.auth, filters.scope(), only=only, cursor=paging.position, limit=paging.limit)
    return Page[SpentOnJob](items=[SpentOnJob.of(line) for line in lines], next_cursor=str(older) if older else None)
