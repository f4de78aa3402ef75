"""Tells a table's rows from the other lines that people put under its header."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sumeboard.sheets.reading.table import Line

TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?:?|sum:?|summe:?|gesamt:?", re.IGNORECASE)
FIGURE = re.compile(r"[\W\d]+")
SPLIT_WRONGLY = "It has more cells than the header. A cell with a comma or semicolon in it needs quotation marks."
LIKE_A_NOTE = "It stands alone under the table, so it may be a note. Remove it, or fill in the rest of the row."


def rows_of(header: list[str], lines: Sequence[Line], *, is_text: bool) -> Iterator[tuple[int, list[str], str]]:
    """Each row's number and cells, and any doubt about it. Totals and repeats of the header are not rows."""
    notes_from = _start_of_notes(lines)
    for index, (number, cells) in enumerate(lines):
        if cells == header or _is_total(header, cells, is_last=index == notes_from - 1):
            continue
        if is_text and len(cells) > len(header):
            yield number, cells, SPLIT_WRONGLY
        else:
            yield number, cells, LIKE_A_NOTE if index >= notes_from else ""


def _is_total(header: list[str], cells: list[str], *, is_last: bool) -> bool:
    """Total is also a brand, so the word is not enough: the row's other words must be missing."""
    label, *rest = filter(None, cells)
    has_gaps = len(rest) + 1 < sum(map(bool, header))
    return bool(TOTAL.fullmatch(label)) and all(map(FIGURE.fullmatch, rest)) and (has_gaps or (is_last and bool(rest)))


def _start_of_notes(lines: Sequence[Line]) -> int:
    """Notes are lone cells after a blank row, under a table whose every row has several."""
    lone = [sum(map(bool, cells)) == 1 for _, cells in lines]
    after_gaps = (
        index for index, (above, line) in enumerate(pairwise(lines), 1) if line[0] - above[0] > 1 and lone[index]
    )
    start = next(after_gaps, len(lines))
    return start if all(lone[start:]) and not any(lone[:start]) else len(lines)
