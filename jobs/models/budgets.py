from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Self

from django.db import models
from django.db.models import Func, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from jobs.models.ledger import LedgerEntry
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role, Token, User

SITE_WIDE = Q(project=None, user=None, token=None)
SUBJECTS: dict[str, type[models.Model]] = {"project": Project, "user": User, "token": Token}


def people_working_only_for(actor: Actor) -> models.QuerySet[User]:
    """Whose caps are the actor's business. A cap holds in every project, and shows what was spent in them all."""
    managed = actor.projects(Role.MANAGER)
    others = Project.objects.exclude(pk__in=managed)
    people = User.objects.filter(pk__in=Membership.objects.filter(project__in=managed).values("user"))
    elsewhere = Q(memberships__project__in=others) | Q(jobs__project__in=others)
    return people.exclude(elsewhere | Q(pk=actor.user.pk) | Q(is_superuser=True))


class BudgetQuerySet(models.QuerySet["Budget"]):
    def visible_to(self, actor: Actor) -> Self:
        """Those that the actor oversees, and those that limit the actor."""
        if actor.sees_all_money:
            return self.all()
        own = Q(user=actor.user) | (Q(token=actor.token) if actor.token else Q(token__user=actor.user))
        projects = Q(project__in=actor.projects()) | Q(project__in=actor.money_projects())
        return self.filter(SITE_WIDE | own | projects | Q(user__in=people_working_only_for(actor)))

    def applying_to(self, project_id: int, user_id: int, token_id: int | None) -> Self:
        applies = SITE_WIDE | Q(project=project_id) | Q(user=user_id)
        return self.filter(applies | Q(token=token_id) if token_id else applies)


class Budget(models.Model):
    """A hard limit on one project, person or token, or with none of them on the whole site."""

    class Period(models.TextChoices):
        DAY = "day", "per day"
        MONTH = "month", "per month"
        TOTAL = "total", "in total"

    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="budgets")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="budgets", verbose_name="person")
    token = models.ForeignKey(Token, models.CASCADE, null=True, blank=True, related_name="budgets")
    period = models.CharField(max_length=5, choices=Period, default=Period.MONTH)
    micros = models.PositiveBigIntegerField()

    objects = BudgetQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="budget_has_one_subject",
                condition=Q(project=None, user=None) | Q(project=None, token=None) | Q(user=None, token=None),
                violation_error_message="A budget is for a project, a person or a token, not for several.",
            ),
            models.CheckConstraint(
                name="daily_budgets_are_for_tokens",
                condition=~Q(period="day", token=None),
                violation_error_message="Only a token can have a daily budget.",
            ),
            models.UniqueConstraint(
                *(Coalesce(name, 0, output_field=models.BigIntegerField()) for name in ("project", "user", "token")),
                "period",
                name="one_budget_per_period",
                violation_error_message="There is already such a budget.",
            ),
        ]

    def __str__(self) -> str:
        adjective = {"day": "daily", "month": "monthly", "total": "total"}[self.period]
        if self.project:
            return f"the {adjective} budget of project “{self.project}”"
        if self.token:
            return f"the {adjective} cap on token “{self.token}”"
        return f"the {adjective} cap on {self.user}" if self.user else f"the site’s {adjective} budget"

    @property
    def who_can_raise_it(self) -> str:
        if self.project_id:
            return "A manager of the project"
        if self.token_id:
            return "The token’s owner"
        return (
            "An administrator, finance or the manager of all their projects"
            if self.user_id
            else "An administrator or finance"
        )

    @property
    def since(self) -> date | None:
        today = timezone.localdate(timezone=timezone.get_default_timezone())
        return {"day": today, "month": today.replace(day=1)}.get(self.period)

    @property
    def subject(self) -> tuple[str, int | None]:
        """The ledger's column that it limits, and the value there. The site's has neither."""
        keys = {"project": self.project_id, "user": self.user_id, "token": self.token_id}
        return next(((column, key) for column, key in keys.items() if key), ("", None))

    def used_micros(self) -> int:
        return used_micros_of([self])[0]


def used_micros_of(budgets: Sequence[Budget]) -> list[int]:
    """Spent and reserved, in each one's current period. Budgets of one kind share a query."""
    places = [(*budget.subject, budget.since) for budget in budgets]

    @cache
    def totals(column: str, since: date | None) -> dict[int | None, int]:
        entries = LedgerEntry.objects.filter(day__gte=since) if since else LedgerEntry.objects.all()
        if not column:
            return {None: entries.total()}
        keys = [key for its_column, key, its_since in places if (its_column, its_since) == (column, since)]
        # A sum for each subject, which is a quarter quicker than GROUP BY.
        used = entries.filter(**{column: OuterRef("pk")}).values(sum=Coalesce(Func("micros", function="SUM"), 0))
        return dict(SUBJECTS[column]._default_manager.filter(pk__in=keys).values_list("pk", Subquery(used)))

    return [int(totals(column, since).get(key, 0)) for column, key, since in places]
