from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone

from sumeboard.accounts.actions.projects import known_projects
from sumeboard.accounts.actions.tokens import Limits
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Token
from sumeboard.web.forms import RowsField

LIFETIMES = [(7, "In 7 days"), (30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")]


class TokenForm(forms.Form):
    """What the Tokens page and admin both ask."""

    name = Token._meta.get_field("name").formfield(help_text="What will use it, such as “Render farm”.")
    projects = RowsField[Project](
        None,
        label="Limit to projects",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked it reaches all of its owner’s projects, present and future.",
    )
    read_only = forms.BooleanField(label="Read only", required=False, help_text="It can neither spend nor change.")
    days = forms.TypedChoiceField(label="Expires", choices=LIFETIMES, coerce=int, initial=90, required=False)

    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(data)
        self.fields["projects"].queryset = known_projects(actor)  # type: ignore[attr-defined]

    @property
    def limits(self) -> Limits:
        days = self.cleaned_data["days"]
        return Limits(
            projects=list(self.cleaned_data["projects"]) or None,
            read_only=self.cleaned_data["read_only"],
            expires_at=timezone.now() + timedelta(days=days) if days else None,
        )
