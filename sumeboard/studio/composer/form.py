from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from django.http import QueryDict

from jobs.actions.quote import Order
from jobs.actions.validate import HANDLE, validate
from jobs.models import Asset
from jobs.models.assets import HANDLE_PREFIX
from jobs.sume.catalog import Field, ModelSpec
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.library.actions.presets import styled
from sumeboard.library.models.presets import LONGEST_STYLE
from sumeboard.shell.paying import PayingForm
from sumeboard.studio.composer.fitting import Fit, fit, values_given
from sumeboard.studio.composer.offer import Offer
from sumeboard.studio.composer.options import as_list, form_field, options_of, takes_prompt
from sumeboard.web.problems import Invalid, Problem

# Sume names the options, so a prefix keeps them apart from the form's own fields.
OPTION = "input."
MOST_TAKES = 8
MOST_MODELS = 4
NOT_OFFERED = {"invalid_choice": "That model is not offered. Choose another."}

Draft = Mapping[str, Any]
"""The composer's values by field name. `options_of` names the model that the options were chosen for."""


def posted(data: QueryDict) -> Draft:
    def is_list(name: str) -> bool:
        return name == "also" or (name.startswith(OPTION) and bool(HANDLE.fullmatch(str(data[name]))))

    return {name: data.getlist(name) if is_list(name) else data[name] for name in data}


@dataclass(frozen=True)
class References:
    """One media option, as `library/reference_field.html` wants it."""

    option: Field
    bound: BoundField
    assets: list[Asset]


class Composer(PayingForm):
    prompt = forms.CharField(
        required=False, widget=forms.Textarea({"rows": 4, "placeholder": "Describe what you want to make…"})
    )
    style = forms.CharField(
        required=False,
        max_length=LONGEST_STYLE,
        widget=forms.Textarea({"rows": 2, "placeholder": "Added after every prompt, and kept in presets"}),
    )
    takes = forms.TypedChoiceField(coerce=int, choices=[(n, n) for n in range(1, MOST_TAKES + 1)])

    def __init__(self, actor: Actor, project: Project, offer: Offer, draft: Draft, *, submitted: bool = False) -> None:
        """Submitted values are checked as they are. A draft is bent to fit the model, and is never in error."""
        super().__init__(draft if submitted else None, label_suffix="")
        self.actor, self.project, self.offer = actor, project, offer
        self.spec = _chosen_model(offer, draft)
        self.kind = self.spec.router if self.spec else draft.get("kind", "image")
        self.options = options_of(self.spec) if self.spec else []
        self.others = self._other_models(draft)
        # The values were chosen among another model's options, and one left out can mean Sume's dearest default.
        self.model_changed = self.spec is None or draft.get("options_of") != self.spec.id

        choices = [(spec.id, spec.name) for spec in offer.specs.values()]
        self.fields["model"] = forms.ChoiceField(choices=choices, error_messages=NOT_OFFERED)
        self.fields["also"] = forms.MultipleChoiceField(choices=choices, required=False, error_messages=NOT_OFFERED)
        self.fields |= {OPTION + option.name: form_field(option) for option in self.options}

        given = {name.removeprefix(OPTION): value for name, value in draft.items() if name.startswith(OPTION)}
        self.dropped: list[str] = []
        if self.spec and self.model_changed:
            fitted = fit(self.spec, given, offer.specs.get(draft.get("options_of", "")))
            given, self.dropped = fitted.values, fitted.dropped
        self.initial = {OPTION + option.name: given.get(option.name) for option in self.options} | {
            "prompt": draft.get("prompt", ""),
            "style": draft.get("style", ""),
            "takes": draft.get("takes", 1),
            "model": self.spec and self.spec.id,
            "also": [spec.id for spec in self.others],
        }
        if submitted and self.model_changed:
            self.data = self.initial | {name: draft.get(name) for name in ("press", "model")}

    def _other_models(self, draft: Draft) -> list[ModelSpec]:
        named = [self.offer.specs.get(model_id) for model_id in dict.fromkeys(as_list(draft.get("also")))]
        return [spec for spec in named if spec and spec is not self.spec and spec.router == self.kind][
            : MOST_MODELS - 1
        ]

    def draft(self) -> dict[str, Any]:
        """What the form shows, from which the same form can be built again."""
        return {**self.initial, "kind": self.kind, "options_of": self.initial["model"]}

    def as_shown(self, **changes: Any) -> "Composer":
        """This form as it would be submitted now."""
        values = self.draft() | {"press": self["press"].initial} | changes
        return Composer(self.actor, self.project, self.offer, values, submitted=True)

    @property
    def takes_prompt(self) -> bool:
        return any(takes_prompt(spec) for spec in (self.spec, *self.others) if spec)

    @property
    def final_prompt(self) -> str:
        return styled(self.initial["prompt"].strip(), self.initial["style"].strip())

    @property
    def may_add_model(self) -> bool:
        return len(self.others) < MOST_MODELS - 1

    @cached_property
    def other_fits(self) -> list[Fit]:
        """Each further model takes the first one's options where it can."""
        shown = {option.name: self.initial[OPTION + option.name] for option in self.options}
        return [fit(spec, shown, self.spec) for spec in self.others]

    @cached_property
    def references(self) -> list[References]:
        handles = {o: as_list(self.initial[OPTION + o.name]) for o in self.options if o.type == "media"}
        ids = [h.removeprefix(HANDLE_PREFIX) for each in handles.values() for h in each if HANDLE.fullmatch(h)]
        files = Asset.objects.visible_to(self.actor).in_library().filter(uuid__in=ids).select_related("job")
        found = {asset.handle: asset for asset in files}
        return [
            References(option, self[OPTION + option.name], [found[handle] for handle in each if handle in found])
            for option, each in handles.items()
        ]

    def main_options(self) -> list[BoundField]:
        return [self[OPTION + option.name] for option in self.options if option.main and option.type != "media"]

    def more_options(self) -> list[BoundField]:
        return [self[OPTION + option.name] for option in self.options if not option.main and option.type != "media"]

    def has_option_error(self) -> bool:
        return any(name == "takes" or name.startswith(OPTION) for name in self.errors)

    def has_folded_error(self) -> bool:
        return any(field.errors for field in self.more_options())

    def general_errors(self) -> list[str]:
        fields = (self["model"], self["also"], self["style"], *self.hidden_fields())
        return [str(error) for errors in (self.non_field_errors(), *(f.errors for f in fields)) for error in errors]

    def clean(self) -> None:
        if self.errors:
            return
        if self.model_changed or self.cleaned_data["also"] != self.initial["also"]:
            raise forms.ValidationError("The model has changed. Check its options and price, then press Generate.")
        if self.cleaned_data["takes"] > 1 and self.cleaned_data.get(OPTION + "seed") is not None:
            self.add_error("takes", "Takes with one seed would all be alike. Clear the seed.")

    def chosen_options(self) -> dict[str, Any]:
        """The first model's options and references, by dotted name."""
        assert self.spec
        return _sendable(self.spec, {option.name: self.cleaned_data[OPTION + option.name] for option in self.options})

    def orders(self) -> list[Order]:
        """A job for each take on each model. Raises Invalid, naming any further model that cannot take its share."""
        assert self.spec
        prompt = styled(self.cleaned_data["prompt"], self.cleaned_data["style"]).replace("\r\n", "\n")

        def order(spec: ModelSpec, options: dict[str, Any]) -> Order:
            return Order(spec.id, ({"prompt": prompt} if prompt and takes_prompt(spec) else {}) | options)

        orders = [order(self.spec, self.chosen_options())]
        validate(self.spec, orders[0].input)
        for other in self.other_fits:
            orders.append(order(other.spec, _sendable(other.spec, other.values)))
            try:
                validate(other.spec, orders[-1].input)
            except Invalid as invalid:
                faults = " ".join(f"{other.spec.accepted[name].label}: {why}" for name, why in invalid.fields.items())
                raise Invalid({"also": f"{other.spec.name} cannot take this. {faults}"}) from invalid
        return [order for order in orders for _ in range(self.cleaned_data["takes"])]

    def refuse(self, problem: Problem) -> None:
        """Shows each fault beside its field, or by the button if it has none."""
        for name, fault in problem.fields.items():
            self.add_error(next((each for each in (OPTION + name, name) if each in self.fields), None), fault)
        if not problem.fields:
            self.add_error(None, problem.message)


def _chosen_model(offer: Offer, draft: Draft) -> ModelSpec | None:
    spec, kind = offer.specs.get(draft.get("model", "")), draft.get("kind")
    kind_changed = spec and kind and kind != spec.router and draft.get("options_of") == spec.id
    return spec if spec and not kind_changed else offer.default("video" if kind == "video" else "image")


def _sendable(spec: ModelSpec, values: Mapping[str, Any]) -> dict[str, Any]:
    """Without what is blank, and with a lone file out of its list."""
    lone = {field.name for field in spec.fields if field.type == "media" and not field.many}
    return {name: v[0] if name in lone and len(v) == 1 else v for name, v in values_given(values).items()}
