"""Keeps spending within hard budgets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Self

from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from jobs import money
from jobs.models import Budget
from sumeboard.accounts import inbox
from sumeboard.accounts.models import User
from sumeboard.web.problems import Conflict

WARNING_PERCENT = 80


@dataclass(frozen=True)
class Standing:
    budget: Budget
    used_micros: int

    @classmethod
    def of(cls, budget: Budget) -> Self:
        return cls(budget, budget.used_micros())

    @property
    def left_micros(self) -> int:
        return max(self.budget.micros - self.used_micros, 0)

    @property
    def percent(self) -> int:
        return self.used_micros * 100 // self.budget.micros if self.budget.micros else 100


class OverBudget(Conflict):
    code = "budget_exceeded"

    def __init__(self, standing: Standing, micros: int) -> None:
        budget = standing.budget
        super().__init__(
            f"This needs {money.as_text(micros)}, but {budget} has {money.as_text(standing.left_micros)} left "
            f"of {money.as_text(budget.micros)}. {budget.who_can_raise_it} can raise it."
        )
        self.standing = standing


@contextmanager
def reserving() -> Iterator[None]:
    """A transaction in which to `admit`. The warning that a refusal earns outlives the rollback."""
    try:
        with transaction.atomic():
            yield
    except OverBudget as refusal:
        warn_of(refusal.standing, has_refused=True)
        raise


def admit(project_id: int, user_id: int, token_id: int | None, micros: int | None) -> None:
    """Refuse `micros` more if any budget lacks room. Post the reservation in the same transaction.

    The budgets' rows stay locked until it ends, so that requests which arrive at once are admitted one by one.
    """
    budgets = list(Budget.objects.applying_to(project_id, user_id, token_id).select_for_update().order_by("pk"))
    if not budgets:
        return
    if micros is None:
        raise Conflict(f"Sume gave no price, so this cannot be kept within {budgets[0]}.", code="price_unknown")
    standings = [Standing.of(budget) for budget in budgets]
    tightest = min(standings, key=lambda standing: standing.left_micros)
    if micros > tightest.left_micros:
        raise OverBudget(tightest, micros)
    for standing in standings:
        warn_of(Standing(standing.budget, standing.used_micros + micros))


def warn_of(standing: Standing, *, has_refused: bool = False) -> None:
    """Tell its people once at 80% and once when it runs out, for each period and amount."""
    budget = standing.budget
    if standing.percent < WARNING_PERCENT:
        return
    # Prices seldom add up to a budget exactly, so one that is nearly spent and turns work away has run out.
    is_spent = standing.percent >= 100 or has_refused
    name = str(budget)
    tell = partial(
        inbox.notify,
        key=f"budget:{budget.pk}:{budget.since}:{budget.micros}:{100 if is_spent else WARNING_PERCENT}",
        title=f"{name[0].upper()}{name[1:]} {'has run out' if is_spent else f'is {WARNING_PERCENT}% used'}",
        body=f"{money.as_text(standing.left_micros)} is left of {money.as_text(budget.micros)}. "
        f"{budget.who_can_raise_it} can raise it.",
        path=reverse("budgets"),
    )
    active = User.objects.filter(is_active=True)
    if budget.token:
        tell(active.filter(pk=budget.token.user_id))
    else:
        tell(active.filter(Q(is_superuser=True) | Q(is_finance=True) | Q(pk=budget.user_id)))
    if budget.project:
        # A manager's copy belongs to the project, so that it leaves their inbox if they leave.
        tell(budget.project.managers(), project_id=budget.project_id)
