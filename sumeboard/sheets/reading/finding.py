"""Picks the table out of a source: which worksheets, which header and which rows."""

import hashlib
import io
from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import islice
from typing import Self

from jobs.actions.quote import MOST_JOBS
from sumeboard.sheets.reading import body, delimited
from sumeboard.sheets.reading.cells import filled_lines
from sumeboard.sheets.reading.headers import HEADER_WITHIN, MOST_COLUMNS, MOST_LINES, USUAL, find_header, headings
from sumeboard.sheets.reading.sources import Source
from sumeboard.sheets.reading.table import Line, Row, Table, TooLarge, Unreadable, column_letter, heading_key

LINE = "prompt"
"""The one column of a list of lines."""
LONGEST_HEADING = 200
EMPTY = "This sheet has no rows. It needs a header, and at least one row under it."


@dataclass(frozen=True)
class Block:
    """A header and the lines under it."""

    worksheet: str
    header_row: int
    header: list[str]
    lines: Sequence[Line]

    @classmethod
    def within(cls, worksheet: str, lines: Sequence[Line], wanted: Set[str], header_row: int | None) -> Self:
        chosen = (index for index, (number, _) in enumerate(lines[:HEADER_WITHIN]) if number == header_row)
        index = find_header(lines, wanted) if header_row is None else next(chosen, None)
        if index is None:
            raise Unreadable(f"Row {header_row} cannot be the header: it is blank, or too far down.")
        return cls(worksheet, *lines[index], lines[index + 1 :])

    @property
    def keys(self) -> set[str]:
        return headings(self.header)


def find_table(
    source: Source, wanted: Collection[str] = (), *, worksheets: Collection[str] = (), header_row: int | None = None
) -> Table:
    """`wanted` are columns that the table should have. What is not chosen is worked out from them."""
    keys = {heading_key(name) for name in wanted}
    names = tuple(name for name, _ in source.worksheets)
    if names:
        if unknown := [name for name in worksheets if name not in names]:
            raise Unreadable(f"There is no worksheet “{unknown[0]}” with rows. There is {_listed(names)}.")
        chosen = [(name, lines) for name, lines in source.worksheets if name in (worksheets or names)]
        blocks = [Block.within(name, lines, keys, header_row) for name, lines in chosen]
        blocks = blocks if worksheets else _likeliest(blocks, keys)
    else:
        blocks = [_text_block(source, keys, header_row)]
    if sum(len(block.lines) for block in blocks) > MOST_JOBS:
        raise TooLarge(f"This sheet has more than {MOST_JOBS:,} rows, which is the most for a batch. Split it.")
    columns, rows = _join(blocks, keys)
    if not rows:
        raise Unreadable(EMPTY)
    return Table(columns, rows, blocks[0].header_row, tuple(block.worksheet for block in blocks if names), names)


def _text_block(source: Source, wanted: Set[str], header_row: int | None) -> Block:
    whole = ((number, [line]) for number, line in enumerate(io.StringIO(source.text, newline=None), start=1))
    if source.may_be_a_list and header_row is None and wanted <= {LINE}:
        listed = list(islice(filled_lines(whole), MOST_LINES))
        has_cells = sum("\t" in line for _, [line] in listed) * 2 > len(listed)
        if listed and not has_cells and not _heads_prompts(listed[0][1][0]):
            return Block("", 0, [LINE], listed)
    if not (lines := delimited.split(source.text, wanted)):
        raise Unreadable(EMPTY)
    return Block.within("", lines, wanted, header_row)


def _heads_prompts(line: str) -> bool:
    return any(LINE in headings(line.replace('"', "").split(delimiter)) for delimiter in delimited.DELIMITERS)


def _likeliest(blocks: Sequence[Block], wanted: Set[str]) -> list[Block]:
    """The worksheet with the table, and any that carry it on under the same header. Covers and notes are left out."""

    def likeness(block: Block) -> tuple[bool, int, bool, int]:
        cells = len(block.lines) * len(block.keys)
        return bool(cells), len(block.keys & wanted), bool(block.keys & USUAL), cells

    best = max(blocks, key=likeness)
    rivals = [block for block in blocks if block.lines and wanted and wanted <= block.keys]
    if any(block.keys != best.keys for block in rivals):
        names = _listed([block.worksheet for block in rivals])
        raise Unreadable(
            f"The worksheets {names} could each be the table. Choose which to use.", code="which_worksheet"
        )
    return [block for block in blocks if block.keys == best.keys]


def _join(blocks: Sequence[Block], wanted: Set[str]) -> tuple[tuple[str, ...], tuple[Row, ...]]:
    """Matches the blocks' columns by heading, so their order may differ."""
    names: dict[str, str] = {}
    layouts = [
        {names.setdefault(heading_key(name), name): index for name, index in _columns(block, wanted)}
        for block in blocks
    ]
    if len(names) > MOST_COLUMNS:
        raise TooLarge(f"This sheet has more than {MOST_COLUMNS} columns. Remove those that the batch does not need.")
    blank, seen, rows = dict.fromkeys(names.values(), ""), Counter[str](), []
    for block, layout in zip(blocks, layouts, strict=True):
        letters = dict.fromkeys(blank, "") | {name: column_letter(index) for name, index in layout.items()}
        for number, cells, doubt in body.rows_of(block.header, block.lines, is_text=not block.worksheet):
            values = blank | {name: cells[index] for name, index in layout.items() if index < len(cells)}
            content = sorted((key, values[name]) for key, name in names.items() if values[name])
            digest = hashlib.sha256(repr(content).encode()).hexdigest()[:16]
            seen[digest] += 1
            rows.append(Row(f"{digest}-{seen[digest]}", block.worksheet, number, values, letters, doubt))
    return tuple(blank), tuple(rows)


def _columns(block: Block, wanted: Set[str]) -> Iterator[tuple[str, int]]:
    """Each column's name and place. One with no heading of its own is named by its letter."""
    width = max(len(cells) for _, cells in [(0, block.header), *(block.lines if block.worksheet else ())])
    filled = {index for _, cells in block.lines for index, cell in enumerate(cells[:width]) if cell}
    places: dict[str, str] = {}
    for index in range(width):
        name = " ".join("".join(block.header[index : index + 1]).split())[:LONGEST_HEADING]
        if not (key := heading_key(name)) and index not in filled:
            continue
        letter = column_letter(index)
        if key in places and key in wanted:
            cells = f"{places[key]}{block.header_row} and {letter}{block.header_row}"
            raise Unreadable(f"Cells {cells} are both headed “{name}”. Rename one, so that it is clear which is meant.")
        yield (f"{name or 'Column'} {letter}" if not key or key in places else name), index
        places.setdefault(key, letter)
        if len(places) > MOST_COLUMNS:
            return


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
