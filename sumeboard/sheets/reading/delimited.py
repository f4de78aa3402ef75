"""Splits CSV and its relatives into cells."""

import csv
import io
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from itertools import islice

from sumeboard.sheets.reading.cells import filled_lines
from sumeboard.sheets.reading.headers import MOST_LINES, USUAL, find_header, headings
from sumeboard.sheets.reading.table import Line, Unreadable

# A file of one column is split at a character that it does not have, so its commas stay text.
ONE_COLUMN = "\x00"
DELIMITERS = ("\t", ";", ",", "|", ONE_COLUMN)
DECLARED = re.compile(r'\ufeff?"?sep=([\t;,|])"?[\t;,]*(?:\r\n?|\n)', re.IGNORECASE)
SAMPLE_CHARACTERS = 200_000
SAMPLE_LINES = 200


def split(text: str, wanted: Set[str]) -> list[Line]:
    if declared := DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(DELIMITERS, key=lambda delimiter: _fit(text[:SAMPLE_CHARACTERS], delimiter, wanted))
    return list(islice(filled_lines(_records(text, delimiter, strict=True)), MOST_LINES))


def _fit(sample: str, delimiter: str, wanted: Set[str]) -> tuple[int, bool, int, int]:
    """The right delimiter gives a header with the wanted columns, and rows that fit under it."""
    lines: list[Line] = []
    with suppress(Unreadable):
        lines.extend(islice(filled_lines(_records(sample, delimiter, strict=False)), SAMPLE_LINES))
    if not lines:
        return 0, False, 0, 0
    (_, header), *rows = lines[find_header(lines, wanted) :]
    keys = headings(header)
    fitting = sum(len(cells) <= len(header) for _, cells in rows)
    if len(keys) > 1:
        return len(keys & wanted), bool(keys & USUAL), fitting + 1, len(keys)
    return len(keys & wanted), bool(keys & USUAL), 0, fitting


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), 1):
            yield number, cells
    except csv.Error as error:
        raise Unreadable(
            f"Row {number + 1} has a cell that starts with a quotation mark and does not end with one, or is far too "
            'long. Put the whole cell in quotation marks, and double those inside it: """Big"" mug".'
        ) from error
