from datetime import date
from typing import Self

from ninja import Router
from pydantic import BaseModel, ConfigDict, Field

from jobs import money
from jobs.actions.budgets import standings
from jobs.budgeting import Standing
from jobs.models import Budget
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.schemas import Dollars

router = Router(tags=["Money"])


class BudgetOut(BaseModel):
    """With no project, person or token, it limits the whole site."""

    model_config = ConfigDict(title="Budget")

    id: int
    name: str
    project: int | None
    person: int | None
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
            person=budget.user_id,
            token=budget.token_id,
            period=Budget.Period(budget.period),
            since=budget.since,
            limit_usd=money.as_decimal(budget.micros),
            used_usd=money.as_decimal(standing.used_micros),
            left_usd=money.as_decimal(standing.left_micros),
        )


class Budgets(BaseModel):
    items: list[BudgetOut]


@router.get("/budgets", response={200: Budgets, **REFUSALS}, summary="List budgets")
def list_budgets(request: ApiRequest) -> Budgets:
    """Those that limit you, and those that you oversee. No token can change one, or it could lift its own cap."""
    return Budgets(items=[BudgetOut.of(each) for each in standings(request.auth, Budget.objects.all())])
