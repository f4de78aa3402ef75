"""What the Budgets page and admin ask for."""

from typing import Any

from django import forms
from django.db.models import Q

from jobs import money
from jobs.actions.budgets import LARGEST_MICROS, set_budget
from jobs.models import Budget
from jobs.models.budgets import people_working_only_for
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token, User
from sumeboard.web.forms import Styled
from sumeboard.web.problems import Invalid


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


class BudgetForm(Styled, forms.Form):
    """A new budget, or given a stored one, only its new limit."""

    subject = forms.ChoiceField(label="For")
    period = forms.ChoiceField(
        choices=[(value, label.capitalize()) for value, label in Budget.Period.choices],
        initial=Budget.Period.MONTH,
        help_text="Per day is for tokens only. This replaces any budget for the same subject and period.",
    )
    usd = forms.DecimalField(
        label="Limit in US dollars",
        min_value=0,
        max_value=LARGEST_MICROS // money.DOLLAR,
        decimal_places=2,
        help_text="Work that would go over it is refused. Jobs already ordered carry on.",
    )

    def __init__(self, actor: Actor, data: Any, stored: Budget | None = None) -> None:
        super().__init__(data, initial={"usd": money.as_decimal(stored.micros)} if stored else {})
        self.actor, self.stored = actor, stored
        if stored:
            del self.fields["subject"], self.fields["period"]
            return
        groups = subjects_for(actor)
        self.subjects = {key: budget for budgets in groups.values() for key, budget in budgets.items()}
        self.fields["subject"].choices = [  # type: ignore[attr-defined]
            (heading, [(key, subject_name(budget)) for key, budget in budgets.items()])
            for heading, budgets in groups.items()
        ]

    def submit(self) -> str | None:
        """Set the budget and return what to say, or None if the form now has errors to show."""
        if not self.is_valid():
            return None
        like = self.stored or self.subjects[self.cleaned_data["subject"]]
        period, micros = self.cleaned_data.get("period", like.period), money.to_micros(self.cleaned_data["usd"])
        try:
            budget = set_budget(
                self.actor, Budget(project=like.project, user=like.user, token=like.token, period=period, micros=micros)
            )
        except Invalid as invalid:
            self.add_error(None, invalid.fields)
            return None
        return f"Set {budget} to {money.as_text(micros)}."
