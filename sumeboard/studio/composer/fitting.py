"""Carries values chosen for one model over to another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from jobs.inputs import as_text
from jobs.sume.catalog import Field, ModelSpec
from sumeboard.studio.composer.options import form_field, is_source_length, options_of

LONGEST_SHOWN = 40
SWITCHES = {str(on): as_text(on) for on in (True, False)}
# A file in one of these may serve in another. A mask or a last frame has a meaning that would not carry over.
GENERAL_PURPOSE = {
    "image": ("image_urls", "reference_image_urls", "image_url"),
    "video": ("reference_video_urls", "video_url"),
    "audio": ("reference_audio_urls", "audio_url"),
}


@dataclass(frozen=True)
class Fit:
    spec: ModelSpec
    values: dict[str, Any]
    """For each of the model's options: what was chosen if that still applies, or else its default."""
    dropped: list[str]

    @property
    def summary(self) -> str:
        chosen = [(option, self.values[option.name]) for option in options_of(self.spec)]
        return " · ".join(_described(option.label, value) for option, value in chosen if value is not None)


def fit(spec: ModelSpec, given: Mapping[str, Any], previous: ModelSpec | None = None) -> Fit:
    """`given` was chosen for `previous`, by dotted name."""
    options = {option.name: option for option in options_of(spec)}
    before = (previous or spec).accepted
    values: dict[str, Any] = {name: option.default for name, option in options.items()}
    # What is usual for a picture, such as a square, is not usual for a clip.
    unchosen = previous.fields if previous and previous.router != spec.router else ()
    usual = {field.name: str(field.default) for field in unchosen}
    dropped = []
    for name, value in given.items():
        if value in (None, "", []) or str(value) == usual.get(name):
            continue
        option = options.get(name) or _other_place(name, options, {**given, **values_given(values)})
        kept = _parsed(option, value) if option and _means_the_same(option, before.get(name, option)) else None
        label = before[name].label if name in before else name
        if option is None or kept is None:
            dropped.append(_described(label, value))
        elif option.type == "media":
            values[option.name] = kept[: room_in(option)]
            if surplus := kept[room_in(option) :]:
                dropped.append(_described(label, surplus))
        else:
            values[name] = kept
    return Fit(spec, values, dropped)


def values_given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def room_in(option: Field) -> int | None:
    return option.max_count if option.many else 1


def _other_place(name: str, options: Mapping[str, Field], taken: Mapping[str, Any]) -> Field | None:
    places = next((names for names in GENERAL_PURPOSE.values() if name in names), ())
    return next((options[place] for place in places if place in options and not taken.get(place)), None)


def _means_the_same(option: Field, before: Field) -> bool:
    return is_source_length(before) or not is_source_length(option)


def _parsed(option: Field, value: object) -> Any:
    """None if the option does not allow it."""
    try:
        parsed = form_field(option).clean(value if isinstance(value, list) else str(value))
    except ValidationError:
        return None
    if option.type in ("integer", "number") and isinstance(parsed, int | float):
        is_low = option.minimum is not None and parsed < option.minimum
        is_high = option.maximum is not None and parsed > option.maximum
        return None if is_low or is_high else parsed
    return parsed


def _described(label: str, value: object) -> str:
    if isinstance(value, list):
        return f"{label} ({len(value)})"
    return f"{label} {SWITCHES.get(str(value), str(value))[:LONGEST_SHOWN]}"
