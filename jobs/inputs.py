"""A job's input as people read it."""

from collections.abc import Mapping
from typing import Any


def flatten(input: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A job's nested input, by the dotted names that fields have."""
    flat: dict[str, Any] = {}
    for name, value in input.items():
        flat |= flatten(value, f"{prefix}{name}.") if isinstance(value, Mapping) else {f"{prefix}{name}": value}
    return flat


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    return ", ".join(map(as_text, value)) if isinstance(value, list) else str(value)
