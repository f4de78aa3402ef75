"""Turns what the catalogue says that a model takes into form fields. They only parse: `create` judges the values."""

from collections.abc import Mapping
from typing import Any

from django import forms

from jobs.sume.catalog import Field, ModelSpec
from jobs.sume.catalog.specs import Scalar

# A range with no more whole numbers than this is quicker to pick from than to type.
LONGEST_RANGE_LIST = 30


def can_offer(spec: ModelSpec) -> bool:
    """Whether the model can work from text and options alone."""
    return "prompt" in spec.accepted and not (spec.sources or any(f.required and not _is_plain(f) for f in spec.fields))


def options_of(spec: ModelSpec) -> list[Field]:
    return [field for field in spec.fields if _is_plain(field) and field.name != "prompt"]


def form_field(option: Field) -> forms.Field:
    common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
    if choices := _choices(option):
        by_text = {str(value): value for value in choices}
        blank = [("", "Default")] if option.default is None else []
        labels = [(text, as_text(value)) for text, value in by_text.items()]
        return forms.TypedChoiceField(choices=blank + labels, coerce=by_text.__getitem__, empty_value=None, **common)
    if option.type == "text":
        return forms.CharField(empty_value=None, **common)
    limits = {name: limit for name, limit in (("min", option.minimum), ("max", option.maximum)) if limit is not None}
    number = forms.IntegerField if option.type == "integer" else forms.FloatField
    return number(widget=forms.NumberInput(limits), **common)


def starting_value(option: Field, draft: object) -> object:
    """What was chosen before, if this model takes it, else the model's own default."""
    choices = [str(value) for value in _choices(option)]
    fits = str(draft) in choices if choices else draft not in (None, "")
    return draft if fits else option.default


def flatten(input: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A job's nested input, by the dotted names that fields have."""
    flat: dict[str, Any] = {}
    for name, value in input.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, Mapping) else {f"{prefix}{name}": value}
    return flat


def _is_plain(field: Field) -> bool:
    return field.type != "media" and not field.many


def _choices(option: Field) -> tuple[Scalar, ...]:
    if option.type == "boolean":
        return True, False
    if option.type == "integer" and not option.options and option.minimum is not None and option.maximum is not None:
        values = range(int(option.minimum), int(option.maximum) + 1)
        return () if values[LONGEST_RANGE_LIST:] else tuple(values)
    return option.options


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    return str(value)
