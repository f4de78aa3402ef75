"""The form that starts a job."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.boundfield import BoundField

from jobs.actions.catalogue import offered_models
from jobs.models import Job
from jobs.sume.catalog import ModelSpec
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.studio import options
from sumeboard.web.forms import Styled
from sumeboard.web.problems import Problem

# Sume names the options, so a prefix keeps them apart from the form's own fields.
OPTION = "input."
INCOMPLETE = "This form is incomplete. Reload the page and try again."


class PayingForm(Styled, forms.Form):
    """A form whose button spends money. `once.js` says when `press` changes."""

    press = forms.RegexField(
        r"\A[0-9a-f]{32}\Z",
        initial=lambda: secrets.token_hex(16),
        widget=forms.HiddenInput({"data-once": True, "autocomplete": "off"}),
        error_messages=dict.fromkeys(["required", "invalid"], INCOMPLETE),
    )

    def idempotency_key(self) -> str:
        """The same for a repeat of this press, and different if anything was edited first."""
        digest = hashlib.sha256(json.dumps(self.cleaned_data, sort_keys=True).encode()).hexdigest()
        return f"{self.cleaned_data['press']}-{digest[:16]}"


class RunAgainForm(PayingForm):
    # The price on the button, which the job may not exceed.
    max_micros = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)


class Composer(PayingForm):
    kind = forms.CharField(required=False)
    prompt = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 5, "placeholder": "Describe what you want to make…"})
    )
    model = forms.ChoiceField(error_messages={"invalid_choice": "That model is not offered. Choose another."})
    project = forms.TypedChoiceField(coerce=int, error_messages={"invalid_choice": "You cannot generate there."})

    def __init__(self, actor: Actor, values: Mapping[str, Any], *, submitted: bool = False) -> None:
        """Submitted values are checked as they are. A draft is bent to fit the model, and is never in error."""
        super().__init__(values if submitted else None, label_suffix="")
        offered = [model.spec for model in offered_models() if options.can_offer(model.spec)]
        self.kind_shown = "video" if values.get("kind") == "video" else "image"
        specs = {spec.id: spec for spec in offered if spec.router == self.kind_shown}
        self.spec: ModelSpec | None = specs.get(values.get("model", "")) or next(iter(specs.values()), None)
        self.projects = list(actor.projects(Role.CREATOR).values_list("pk", "name"))

        self._offer("model", [(spec.id, spec.name) for spec in specs.values()])
        self._offer("project", self.projects)
        if len(self.projects) == 1:
            self.fields["project"].widget = forms.HiddenInput()
        ids = [str(pk) for pk, _ in self.projects]
        self.initial = {
            "prompt": values.get("prompt", ""),
            "model": self.spec and self.spec.id,
            "project": values["project"] if str(values.get("project")) in ids else next(iter(ids), None),
        }

        self.options = options.options_of(self.spec) if self.spec else []
        for option in self.options:
            name = OPTION + option.name
            self.fields[name] = options.form_field(option)
            self.initial[name] = options.starting_value(option, values.get(name))

        # The values were chosen among another model's options, and one left out can mean Sume's dearest default.
        self.model_changed = self.spec is None or values.get("options_of") != self.spec.id
        if submitted and self.model_changed:
            self.data = self.initial | {name: values.get(name) for name in ("press", "model", "project")}

    @staticmethod
    def values_of(job: Job) -> dict[str, Any]:
        given = {OPTION + name: value for name, value in options.flatten(job.input).items()}
        return given | {"kind": job.kind, "model": job.model_id, "project": job.project_id, "prompt": job.prompt}

    def values(self) -> dict[str, Any]:
        """What the form shows, from which the same form can be built again."""
        return {field.name: field.value() for field in self if field.name != "press"} | {"kind": self.kind_shown}

    def main_options(self) -> list[BoundField]:
        return [self[OPTION + option.name] for option in self.options if option.main]

    def more_options(self) -> list[BoundField]:
        return [self[OPTION + option.name] for option in self.options if not option.main]

    def has_folded_error(self) -> bool:
        return any(field.errors for field in self.more_options())

    def general_errors(self) -> list[str]:
        return [
            str(error)
            for errors in (self.non_field_errors(), *(f.errors for f in self.hidden_fields()))
            for error in errors
        ]

    def clean_prompt(self) -> str:
        return str(self.cleaned_data["prompt"]).replace("\r\n", "\n")

    def clean(self) -> None:
        if self.model_changed and not self.errors:
            raise forms.ValidationError("The model has changed. Check its options and price, then press Generate.")

    def input(self) -> dict[str, Any]:
        chosen = {option.name: self.cleaned_data[OPTION + option.name] for option in self.options}
        return {"prompt": self.cleaned_data["prompt"]} | {name: v for name, v in chosen.items() if v is not None}

    def refuse(self, problem: Problem) -> None:
        """Shows each fault beside its field, or above the button if it has none."""
        for name, fault in problem.fields.items():
            field = next((each for each in (OPTION + name, name) if each in self.fields), None)
            self.add_error(field, fault if field else f"{name}: {fault}")
        if not problem.fields:
            self.add_error(None, problem.message)

    def _offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
