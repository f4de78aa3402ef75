"""Reads a cell as the value that a model's field takes. What cannot be read is passed on, for `validate` to explain."""

import re
from typing import Any

from jobs.sume.catalog import Field, ModelSpec
from sumeboard.sheets.reading.cells import as_ratio
from sumeboard.sheets.recipe import RATIO

# Not 1,000 or 1.000, which mean different numbers in different countries.
NUMBER = re.compile(r"(-?\d{1,16})(?:[.,](\d{1,2}|\d{4,15}))?(?:\s*(?:s|secs?|seconds?|x|×))?", re.IGNORECASE)
PERCENTAGE = re.compile(r"(\d{1,3})(?:[.,](\d{1,15}))? ?%")
YES = ("true", "yes", "y", "on", "1", "x", "wahr", "ja", "vrai", "oui", "verdadero", "sí")
NO = ("false", "no", "n", "off", "0", "falsch", "nein", "faux", "non", "falso")
SWITCH = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
# A comma may be part of a link, so it separates only before a space or another link, or after a file's ending.
BETWEEN_FILES = re.compile(r"[\n;|]|,(?=\s|https://|asset:)|(?<=\.(?:jpg|png)),| (?=https://|asset:)")


def read(field: Field, text: str) -> Any:
    if field.name == RATIO:
        text = as_ratio(text) or text
    if field.type == "boolean":
        return SWITCH.get(text.casefold(), text)
    if field.type == "number" and (percentage := PERCENTAGE.fullmatch(text)):
        return float(f"{percentage[1]}.{percentage[2] or 0}e-2")
    if field.type in ("integer", "number") and (number := NUMBER.fullmatch(text)):
        return float(f"{number[1]}.{number[2]}") if int(number[2] or 0) else int(number[1])
    return next((option for option in field.options if str(option).casefold() == text.casefold()), text)


def suits(field: Field, text: str) -> bool:
    value = read(field, text)
    return value in field.options if field.options else not isinstance(value, str)


def files_in(text: str) -> list[str]:
    return [name.strip() for name in BETWEEN_FILES.split(text) if name.strip()]


def photo_field(spec: ModelSpec, chosen: str) -> Field | None:
    """Where this model takes a row's photos."""
    fields = [spec.accepted[name] for name in (chosen, *spec.sources) if name in spec.accepted]
    return next((field for field in (*fields, *spec.fields) if field.media == "image"), None)
