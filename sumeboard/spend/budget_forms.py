"""What the Budgets page and admin ask for."""

from typing import Any

from django import forms
from django.db.models import Q

from jobs import money
from jobs.actions.budgets import LARGEST_MICROS
from jobs.models import Budget
from jobs.models.budgets import people_working_only_for
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token, User
from sumeboard.web.forms import Styled


def subjects_for(actor: Actor) -> dict[str, dict[str, Budget]]:
    """What the actor might put a budget on, under headings, each as an unsaved Budget."""
    everything = actor.sees_all_money
    projects = actor.money_projects().filter(archived_at=None)
    people = (User.objects.all() if everything else people_working_only_for(actor)).filter(is_active=True)
    tokens = Token.objects.filter(Q() if everything else Q(user=actor.user), revoked_at=None).select_related("user")
    subjects = {
        "Site": {"site": Budget()} if everything else {},
        "Projects": {f"project-{each.pk}": Budget(project=each) for each in projects},
        "People": {f"person-{each.pk}": Budget(user=each) for each in people.order_by("username")},
        "Tokens": {f"token-{each.pk}": Budget(token=each) for each in tokens.order_by("name")},
    }
    return {heading: budgets for heading, budgets in subjects.items() if budgets}


def subject_name(budget: Budget) -> str:
    if budget.token:
        return f"{budget.token} ({budget.token.user})"
    return str(budget.project or budget.user or "The whole site")


class AmountForm(Styled, forms.Form):
    usd = forms.DecimalField(
        label="Limit in US dollars",
        min_value=0,
        max_value=LARGEST_MICROS // money.DOLLAR,
        decimal_places=2,
        help_text="Work that would go over it is refused. Jobs already ordered carry on.",
    )

    def applied_to(self, budget: Budget) -> Budget:
        """An unsaved Budget like this one, with the new limit."""
        micros = money.to_micros(self.cleaned_data["usd"])
        return Budget(project=budget.project, user=budget.user, token=budget.token, period=budget.period, micros=micros)


class NewBudgetForm(AmountForm):
    subject = forms.ChoiceField(label="For")
    period = forms.ChoiceField(
        choices=[(value, label.capitalize()) for value, label in Budget.Period.choices],
        initial=Budget.Period.MONTH,
        help_text="Per day is for tokens only. This replaces any budget for the same subject and period.",
    )

    field_order = ["subject", "period", "usd"]

    def __init__(self, actor: Actor, data: Any = None) -> None:
        super().__init__(data)
        groups = subjects_for(actor)
        self.subjects = {key: budget for budgets in groups.values() for key, budget in budgets.items()}
        self.fields["subject"].choices = [  # type: ignore[attr-defined]
            (heading, [(key, subject_name(budget)) for key, budget in budgets.items()])
            for heading, budgets in groups.items()
        ]

    def budget(self) -> Budget:
        subject = self.subjects[self.cleaned_data["subject"]]
        subject.period = self.cleaned_data["period"]
        return self.applied_to(subject)
