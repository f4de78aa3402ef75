from datetime import date
from typing import Self

from ninja import Query, Router
from pydantic import BaseModel, Field

from jobs import money
from jobs.actions.budgets import standings
from jobs.budgeting import Standing
from jobs.models import Budget
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import InProject
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Dollars

router = Router(tags=["Money"])


class BudgetOut(BaseModel, title="Budget"):
    """With no project, user or token, it limits the whole site."""

    id: int
    name: str
    project: int | None
    user: str | None
    token: int | None
    period: Budget.Period
    since: date | None = Field(description="The first day of the current period. Null for a total.")
    limit_usd: Dollars
    used_usd: Dollars = Field(description="Spent and reserved.")
    left_usd: Dollars

    @classmethod
    def of(cls, standing: Standing) -> Self:
        budget = standing.budget
        return cls(
            id=budget.pk,
            name=str(budget),
            project=budget.project_id,
            user=budget.user.username if budget.user else None,
            token=budget.token_id,
            period=Budget.Period(budget.period),
            since=budget.since,
            limit_usd=money.as_decimal(budget.micros),
            used_usd=money.as_decimal(standing.used_micros),
            left_usd=money.as_decimal(standing.left_micros),
        )


@router.get("/budgets", response={200: Page[BudgetOut], **REFUSALS}, summary="List budgets")
def list_budgets(request: ApiRequest, filters: Query[InProject], paging: Query[Paging]) -> Page[BudgetOut]:
    """Those that limit you, and those that you oversee. No token can change one, or it could lift its own cap."""
    found, cursor = paging.cut(Budget.objects.visible_to(request.auth).filter(filters.condition()))
    return Page(items=[BudgetOut.of(each) for each in reversed(standings(request.auth, found))], next_cursor=cursor)
