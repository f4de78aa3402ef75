"""How a table becomes jobs: everything that a producer chooses, as one value that JSON can store."""

import json
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from jobs.actions.quote import MOST_JOBS
from jobs.actions.validate import HANDLE, MAX_FIELDS, UNSTORABLE
from sumeboard.web.problems import Invalid

LONGEST_PROMPT = 20_000
MOST_TAKES = 20
MOST_TICKED = 20

PHOTOS = "photos"
"""What a column of references is mapped to when they should go to each model's own input for images."""
RATIO = "aspect_ratio"

Name = Annotated[str, Field(max_length=300)]
Text = Annotated[str, Field(max_length=LONGEST_PROMPT)]
Handle = Annotated[str, Field(pattern=f"^{HANDLE.pattern}$")]


class Recipe(BaseModel):
    """A job's input is the preset's, then `options`, then the row's own cells. What is left empty is worked out."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    template: Text = ""
    """Such as `{product} on {colour} linen`. If empty, the column called “prompt”."""
    models: tuple[Name, ...] = Field(default=(), max_length=MOST_TICKED)
    """If empty, the preset's."""
    ratios: tuple[Name, ...] = Field(default=(), max_length=MOST_TICKED)
    takes: int = Field(default=1, ge=1, le=MOST_TAKES)
    options: dict[Name, JsonValue] = Field(default={}, max_length=MAX_FIELDS)
    """The same for every row, by Sume's field names. Text is read as a cell is, so "8" does for 8."""
    preset_id: int | None = Field(default=None, ge=1, lt=2**63)

    columns: dict[Name, Name] = {}
    """For a column, the field that it fills, `PHOTOS`, or "" for none. Columns not named go by their headings."""
    identity: Name = ""
    """The column that identifies a row."""
    photos: dict[Name, Handle] = Field(default={}, max_length=MOST_JOBS)
    """Dropped files, by the name they were dropped under. The library may know the same picture by another."""
    photo_field: Name = ""
    """The input that photos go to, if not the model's first for images."""

    worksheets: tuple[Name, ...] = ()
    header_row: int | None = Field(default=None, ge=1)
    fixes: dict[Name, dict[Name, Text]] = Field(default={}, max_length=MOST_JOBS)
    """New text for cells, by `Row.key` and then column."""
    skipped: tuple[Name, ...] = Field(default=(), max_length=MOST_JOBS)
    """The `Row.key` of each row that is left out."""

    def but(self, **changes: Any) -> Self:
        try:
            changed = self.model_validate(dict(self) | changes)
        except ValidationError as error:
            raise Invalid({str(fault["loc"][0]): f"{fault['msg']}." for fault in error.errors()}) from error
        if unstorable := [name for name in changes if not _is_storable(getattr(changed, name))]:
            raise Invalid(dict.fromkeys(unstorable, "Give plain text and finite numbers."))
        return changed

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def _is_storable(value: object) -> bool:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        return False
    return not UNSTORABLE.search(text) and "\\u0000" not in text.replace("\\\\", "")
