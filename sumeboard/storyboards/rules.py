"""What a board's and a scene's own values may be."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from jobs.actions.validate import UNSTORABLE
from sumeboard.storyboards.models import LONGEST_SCENE_SECONDS, Scene, Storyboard
from sumeboard.web.problems import Invalid

BOARD_FIELDS = ("name", "ratio", "style")
SCENE_FIELDS = ("caption", "prompt", "motion", "seconds")


def apply(row: Storyboard | Scene, values: Mapping[str, Any]) -> None:
    """Sets and checks those of `values` that are the row's own. It saves nothing."""
    for name in values.keys() & _fields_of(row):
        setattr(row, name, values[name])
    check(row)


def check(row: Storyboard | Scene) -> None:
    """Trims the row's text, and refuses it if anything is missing, too long or out of range."""
    faults = {}
    for name in _fields_of(row):
        field = row._meta.get_field(name).formfield()  # type: ignore[union-attr]
        assert field
        value = getattr(row, name)
        try:
            if isinstance(value, str) and UNSTORABLE.search(value):
                raise ValidationError("Remove the NUL or broken Unicode character.")
            # Browsers send CRLF, which would make an untouched prompt a changed one.
            setattr(row, name, field.clean(value.replace("\r\n", "\n") if isinstance(value, str) else value))
        except ValidationError as error:
            faults[name] = error.messages[0]
    if isinstance(row, Scene) and not 0 < row.seconds <= LONGEST_SCENE_SECONDS:
        faults["seconds"] = f"Give a number from 1 to {LONGEST_SCENE_SECONDS}."
    if faults:
        raise Invalid(faults)


def _fields_of(row: Storyboard | Scene) -> tuple[str, ...]:
    return SCENE_FIELDS if isinstance(row, Scene) else BOARD_FIELDS
