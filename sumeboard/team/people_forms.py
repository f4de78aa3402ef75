from typing import Any

from django import forms

from jobs import money
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role, User
from sumeboard.team.actions import invitations
from sumeboard.team.models import CAP_PERIODS, Invitation
from sumeboard.web.forms import RowsField, Styled


class PersonForm(Styled, forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["first_name", "email", "is_finance", "is_superuser"]
        labels = {"first_name": "Name", "email": "E-mail address", "is_superuser": "Administrator"}
        help_texts = {"is_superuser": "Sees every project, and manages people and the whole site."}


class CapForm(Styled, forms.Form):
    usd = forms.DecimalField(label="Cap in dollars", min_value=0, max_digits=12, decimal_places=2)
    period = forms.ChoiceField(label="Period", choices=CAP_PERIODS)


class InvitationForm(CapForm):
    name = forms.CharField(max_length=150, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    email = forms.EmailField(label="E-mail address (optional)", required=False, max_length=254)
    projects = RowsField(Project.objects.none(), required=False, widget=forms.CheckboxSelectMultiple)
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=int,
        initial=Role.CREATOR,
        help_text="Viewers look. Creators also generate. Managers also invite people and set budgets.",
    )

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        invitations.require_may_invite(actor)
        self.actor = actor
        self.fields["projects"].queryset = invitations.invitable_projects(actor)  # type: ignore[attr-defined]
        self.fields["usd"].required = False
        self.fields["usd"].widget.attrs["placeholder"] = "No cap"

    def send(self) -> invitations.Issued:
        given = self.cleaned_data
        invitation = Invitation(
            name=given["name"],
            email=given["email"],
            role=given["role"],
            cap_micros=None if given["usd"] is None else money.to_micros(given["usd"]),
            cap_period=given["period"],
        )
        return invitations.invite(self.actor, invitation, list(given["projects"]))
