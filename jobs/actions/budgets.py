"""Setting budgets, and seeing what is left of them."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from jobs import money
from jobs.budgeting import Standing
from jobs.models import Budget
from jobs.models.budgets import people_working_only_for, used_micros_of
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Forbidden, Invalid

LARGEST_MICROS = 1_000_000_000 * money.DOLLAR


def may_set(actor: Actor, budget: Budget) -> bool:
    # A token never changes a budget, or a capped one could lift its own cap.
    if actor.token:
        return False
    if actor.sees_all_money:
        return True
    if budget.project_id:
        return actor.has(Role.MANAGER, budget.project_id)
    if budget.token:
        return budget.token.user_id == actor.user.pk
    return people_working_only_for(actor).filter(pk=budget.user_id or 0).exists()


def set_budget(actor: Actor, budget: Budget) -> Budget:
    """Store an unsaved Budget, in place of any with the same subject and period. It applies to new jobs at once."""
    _require_may_set(actor, budget)
    if not 0 <= budget.micros <= LARGEST_MICROS:
        raise Invalid({"usd": f"Give an amount from $0 to {money.as_text(LARGEST_MICROS)}."})
    subject = {"project": budget.project, "user": budget.user, "token": budget.token, "period": budget.period}
    with transaction.atomic():
        stored = Budget.objects.select_for_update().filter(**subject).first() or Budget(**subject)
        before, stored.micros = stored.micros, budget.micros
        try:
            stored.full_clean()
        except ValidationError as error:
            raise Invalid({"period": " ".join(error.messages)}) from error
        stored.save()
        if before != stored.micros:
            was = "" if before is None else f", from {money.as_text(before)}"
            _audit(actor, stored, f"Set {stored} to {money.as_text(stored.micros)}{was}.")
    return stored


def remove_budget(actor: Actor, budget: Budget) -> None:
    _require_may_set(actor, budget)
    with transaction.atomic():
        _audit(actor, budget, f"Removed {budget}, which was {money.as_text(budget.micros)}.")
        budget.delete()


def standings(actor: Actor, budgets: Iterable[Budget]) -> list[Standing]:
    """How those of `budgets` stand that the actor may see."""
    seen = Budget.objects.visible_to(actor).filter(pk__in=[budget.pk for budget in budgets])
    found = list(seen.select_related("project", "user", "token__user").order_by("pk"))
    return list(map(Standing, found, used_micros_of(found)))


def tightest(actor: Actor, project_id: int) -> Standing | None:
    """Of the budgets that limit the actor in this project, the one with least left."""
    applying = Budget.objects.applying_to(project_id, actor.user.pk, actor.token.pk if actor.token else None)
    return min(standings(actor, applying), key=lambda standing: standing.left_micros, default=None)


def _require_may_set(actor: Actor, budget: Budget) -> None:
    if not may_set(actor, budget):
        raise Forbidden(f"You may not change this budget. {budget.who_can_raise_it} can, when signed in.")


def _audit(actor: Actor, budget: Budget, what: str) -> None:
    audit.record(actor, audit.Topic.BUDGETS, what, project_id=budget.project_id)
