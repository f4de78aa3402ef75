"""What a form preselects. Sume's own defaults are often its dearest options, so they are not simply copied."""

from collections.abc import Mapping, Sequence
from typing import Any

from jobs.sume.catalog.specs import Field, Router, Scalar

USUAL_SECONDS = 5
USUAL_CHOICES = ("720p", "768p", "1K", "medium", "BALANCED", "png")
PRICED_AS = {"resolution": "resolution", "quality": "quality", "generate_audio": "audio"}


def preselect(field: Field, router: Router | None, prices: Sequence[Mapping[str, Any]]) -> Scalar | None:
    usual = _usual(field, router) if field.default is None else field.default
    lowest = _lowest_prices(field, prices)
    if usual in lowest and lowest[usual] == max(lowest.values()) > min(lowest.values()):
        return min(lowest, key=lowest.__getitem__)
    return usual


def _usual(field: Field, router: Router | None) -> Scalar | None:
    match field.name:
        case "duration" if field.required:
            return None  # It is the length of a file, which no default can know.
        case "duration" if field.options:
            seconds = [option for option in field.options if isinstance(option, int)]
            return min(seconds, key=lambda option: (abs(option - USUAL_SECONDS), option), default=None)
        case "duration":
            return min(max(USUAL_SECONDS, field.minimum or 1), field.maximum or USUAL_SECONDS)
        case "num_images":
            return field.minimum
        case "generate_audio":
            return True
        case "aspect_ratio" | "resolution" | "quality" | "output_format":
            liked = ("1:1" if router == "image" else "16:9", *USUAL_CHOICES)
            return next((option for option in (*liked, *field.options) if option in field.options), None)
    return field.options[0] if field.required and field.options else None


def _lowest_prices(field: Field, prices: Sequence[Mapping[str, Any]]) -> dict[Scalar, int]:
    """The least that each of the field's values costs, where the catalogue prices it."""
    values = (True, False) if field.type == "boolean" else field.options
    lowest: dict[Scalar, int] = {}
    for price in prices:
        value, micros = price.get(PRICED_AS.get(field.name, field.name)), price.get("usd_micros")
        if value is not None and value in values and isinstance(micros, int):
            lowest[value] = min(micros, lowest.get(value, micros))
    return lowest
