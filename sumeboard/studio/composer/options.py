"""Turns a model's inputs into form fields. They only parse: `create` judges the values."""

from typing import Any

from django import forms

from jobs.actions.validate import HANDLE
from jobs.inputs import as_text
from jobs.sume.catalog import Field, ModelSpec
from jobs.sume.catalog.specs import Scalar

# A range with no more whole numbers than this is quicker to pick from than to type.
LONGEST_RANGE_LIST = 30
SOURCE_LENGTHS = ("duration", "source_duration")


class Files(forms.Field):
    """The handles that a reference field holds."""

    def to_python(self, value: Any) -> list[str] | None:
        handles = as_list(value)
        if not all(HANDLE.fullmatch(handle) for handle in handles):
            raise forms.ValidationError("Choose a file from the library, or upload one.")
        return handles or None


class Lines(forms.CharField):
    """A list, typed with one item to a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str] | None:
        lines = super().clean(self.prepare_value(value)).splitlines()
        return [line.strip() for line in lines if line.strip()] or None


def options_of(spec: ModelSpec) -> list[Field]:
    return [field for field in spec.fields if field.name != "prompt"]


def takes_prompt(spec: ModelSpec) -> bool:
    return any(field.name == "prompt" for field in spec.fields)


def is_source_length(option: Field) -> bool:
    """Whether it must say how long a given clip or sound is."""
    return option.name in SOURCE_LENGTHS and option.required and option.default is None


def as_list(value: object) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]


def form_field(option: Field) -> forms.Field:
    common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
    if option.type == "media":
        return Files(**common)
    if option.many:
        return Lines(widget=forms.Textarea({"rows": 3, "placeholder": "One to a line"}), **common)
    if choices := _choices(option):
        by_text = {str(value): value for value in choices}
        blank = [("", "Choose…" if option.required else "Default")] if option.default is None else []
        labels = [(text, as_text(value)) for text, value in by_text.items()]
        return forms.TypedChoiceField(choices=blank + labels, coerce=by_text.__getitem__, empty_value=None, **common)
    if option.type == "text":
        is_document = option.max_length > Field.max_length
        return forms.CharField(empty_value=None, widget=forms.Textarea({"rows": 3}) if is_document else None, **common)
    attributes = {"min": option.minimum, "max": option.maximum, "data-source-length": is_source_length(option)}
    number = forms.IntegerField if option.type == "integer" else forms.FloatField
    return number(widget=forms.NumberInput({name: v for name, v in attributes.items() if v is not None}), **common)


def _choices(option: Field) -> tuple[Scalar, ...]:
    if option.type == "boolean":
        return True, False
    if option.options or option.type != "integer" or is_source_length(option):
        return option.options
    if option.minimum is None or option.maximum is None:
        return ()
    values = range(int(option.minimum), int(option.maximum) + 1)
    return () if values[LONGEST_RANGE_LIST:] else tuple(values)
