"""These only parse. The actions judge."""

from typing import Any

from django import forms

from sumeboard.review.actions.links import USUAL_DAYS, Terms
from sumeboard.review.models import Link
from sumeboard.review.models.links import LONGEST_TITLE, SWITCHES
from sumeboard.web.forms import Styled

SPANS = [(1, "In a day"), (7, "In a week"), (USUAL_DAYS, "In two weeks"), (30, "In 30 days"), (90, "In 90 days")]


class TermsForm(Styled, forms.Form):
    title = forms.CharField(max_length=LONGEST_TITLE, help_text="The client sees this.")
    days = forms.TypedChoiceField(label="Expires", choices=SPANS, coerce=int, empty_value=None, initial=USUAL_DAYS)
    passphrase = forms.CharField(
        required=False,
        help_text="Optional. Send it separately.",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )
    shows_prompts = forms.BooleanField(label="Show prompts", required=False)
    shows_costs = forms.BooleanField(label="Show costs, with no markup", required=False)
    shows_comments = forms.BooleanField(label="Show internal comments", required=False)
    allows_downloads = forms.BooleanField(label="Allow downloads", required=False)

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, auto_id="link-%s", **options)

    @property
    def switches(self) -> list[forms.BoundField]:
        return [self[name] for name in SWITCHES]

    @property
    def terms(self) -> Terms:
        given = self.cleaned_data
        passphrase = given["passphrase"] or ("" if given.get("remove_passphrase") else None)
        return Terms(given["title"], given["days"], passphrase, **{name: given[name] for name in SWITCHES})


class ChangedTermsForm(TermsForm):
    days = forms.TypedChoiceField(
        label="Expires", choices=[("", "No change"), *SPANS], coerce=int, empty_value=None, required=False
    )
    remove_passphrase = forms.BooleanField(label="Remove the passphrase", required=False)

    def __init__(self, link: Link, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(link, name) for name in ("title", *SWITCHES)})
        if link.passphrase_hash:
            self.fields["passphrase"].help_text = "Leave it empty to keep the current one."
        else:
            del self.fields["remove_passphrase"]
