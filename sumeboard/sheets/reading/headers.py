"""Tells a table's header from the titles and notes above it."""

from collections import Counter
from collections.abc import Sequence, Set

from jobs.actions.quote import MOST_JOBS
from sumeboard.sheets.reading.table import Line, heading_key

HEADER_WITHIN = 50
# Enough to tell that a sheet has too many rows, wherever its header is.
MOST_LINES = HEADER_WITHIN + MOST_JOBS + 1
MOST_COLUMNS = 500
USUAL = frozenset({"prompt", "sku", "id", "product", "productname", "name", "description", "ratio", "aspectratio"})


def headings(cells: Sequence[str]) -> set[str]:
    return {heading_key(cell) for cell in cells[:MOST_COLUMNS] if cell}


def find_header(lines: Sequence[Line], wanted: Set[str]) -> int:
    """The first line with the wanted headings, and with words above the columns that most rows fill."""
    top = [cells[:MOST_COLUMNS] for _, cells in lines[:HEADER_WITHIN]]
    lower = top[len(top) // 2 :]
    filled = Counter(index for cells in lower for index, cell in enumerate(cells) if cell)
    used = sorted(index for index, count in filled.items() if count * 2 > len(lower))
    # A column of row numbers often has no heading, and nor has one of remarks.
    needed = len(used) - 1 if len(used) > 3 else len(used)

    def likeness(cells: list[str]) -> tuple[int, bool, bool]:
        keys = headings(cells)
        worded = sum(index < len(cells) and any(map(str.isalpha, cells[index])) for index in used)
        usual = bool(keys & USUAL) and worded * 2 > len(used) and not cells[0].endswith(":")
        return len(keys & wanted), usual, worded >= needed

    return max(range(len(top)), key=lambda index: likeness(top[index]))
