"""Forms whose button spends money."""

import hashlib
import json
import secrets

from django import forms

from jobs.actions.create import Consent
from sumeboard.web.forms import Styled

INCOMPLETE = "This form is incomplete. Reload the page and try again."
ANY_FAULT = dict.fromkeys(["required", "invalid", "min_value"], INCOMPLETE)
UNKNOWN = "unknown"


class PayingForm(Styled, forms.Form):
    """`once.js` says when `press` changes."""

    press = forms.RegexField(
        r"\A[0-9a-f]{32}\Z",
        initial=lambda: secrets.token_hex(16),
        widget=forms.HiddenInput({"data-once": True, "autocomplete": "off"}),
        error_messages=ANY_FAULT,
    )
    # The price beside the button.
    shown_micros = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput, error_messages=ANY_FAULT)
    # The price on the button that answered a question.
    agreed = forms.RegexField(
        rf"\A([0-9]{{1,18}}|{UNKNOWN})\Z", required=False, widget=forms.HiddenInput, error_messages=ANY_FAULT
    )

    def idempotency_key(self) -> str:
        """The same for a repeat of this press, whatever price it saw, and different if anything was edited first."""
        asked = {name: value for name, value in self.cleaned_data.items() if name not in ("shown_micros", "agreed")}
        digest = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
        return f"{self.cleaned_data['press']}-{digest[:16]}"

    @property
    def consent(self) -> Consent:
        return Consent.GIVEN if self.cleaned_data["agreed"] else Consent.NOT_ASKED

    @property
    def max_micros(self) -> int | None:
        """Someone who was shown no price may be charged nothing until they have been asked."""
        agreed = self.cleaned_data["agreed"]
        return None if agreed == UNKNOWN else int(agreed or self.cleaned_data["shown_micros"] or 0)
