"""Reads a pasted shot list: a prompt a line, or columns set apart by tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator

from sumeboard.storyboards.models import MOST_SCENES, Scene
from sumeboard.storyboards.rules import check
from sumeboard.web.problems import Invalid

COLUMNS = ("caption", "prompt", "motion", "seconds")
LONGEST_LIST = 100_000
LIST_MARK = re.compile(r"\A(\d{1,3}[.)]|[-*•])(\s+|\Z)")
HEADINGS = {
    **{column: column for column in COLUMNS},
    **dict.fromkeys(["motion prompt", "movement"], "motion"),
    **dict.fromkeys(["duration", "length"], "seconds"),
}
SECONDS = re.compile(r"(\d{1,4}) ?(s|secs?|seconds?)?", re.ASCII | re.IGNORECASE)


def read(text: str) -> list[Scene]:
    """Unsaved scenes. A line with no columns gets no caption, because clients see captions and not prompts."""
    if len(text) > LONGEST_LIST:
        raise _refusal(f"Use at most {LONGEST_LIST:,} characters.")
    rows = [(line, cells) for line, cells in _rows(text) if any(cells)]
    headed = _columns_named(rows[0][1]) if rows else None
    if headed:
        del rows[0]
    if not 0 < len(rows) <= MOST_SCENES:
        raise _refusal(f"Give from 1 to {MOST_SCENES} scenes, one a line.")
    return [_scene(line, cells, headed) for line, cells in rows]


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    # Only a spreadsheet quotes its cells. In typed text a quotation mark is part of the prompt.
    pasted = "\t" in text
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter="\t" if pasted else "|",
        quoting=csv.QUOTE_MINIMAL if pasted else csv.QUOTE_NONE,
        strict=True,
    )
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error:
        raise _refusal(f"Line {reader.line_num}: A cell’s quotation marks do not enclose all of it.") from None


def _columns_named(cells: list[str]) -> list[str] | None:
    """What each column holds, if this is a heading row. Those of other names, such as notes, are blank."""
    columns = [HEADINGS.get(cell.lower(), "") for cell in cells]
    return columns if "prompt" in columns else None


def _scene(line: int, cells: list[str], headed: list[str] | None) -> Scene:
    columns = headed or (COLUMNS if cells[1:] else ["prompt"])
    if any(cells[len(columns) :]):
        raise _refusal(f"Line {line}: Give at most these columns: {', '.join(filter(None, columns))}.")
    cells[0] = LIST_MARK.sub("", cells[0])
    given = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
    seconds = given.pop("seconds", "")
    scene = Scene(**given)
    if length := SECONDS.fullmatch(seconds):
        scene.seconds = int(length[1])
    elif seconds:
        raise _refusal(f"Line {line}: Give the seconds as a whole number.")
    try:
        check(scene)
    except Invalid as invalid:
        raise _refusal(f"Line {line}, {invalid.message}") from None
    return scene


def _refusal(fault: str) -> Invalid:
    return Invalid({"shots": fault})
