"""The script that `workbooks` runs: a workbook in, JSON out. It imports nothing of ours, so that it starts at once."""

import io
import json
import resource
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    load_workbook,
)

MOST_MEMORY_BYTES = 1024**3
MOST_CELLS = 5_000_000
MOST_CHARACTERS = 40_000_000


def read(data: bytes, most_rows: int) -> dict[str, object]:
    workbook, worksheets, characters = load_workbook(io.BytesIO(data)), [], 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        try:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
            merges = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet, merges = workbook.get_sheet_by_name(about.name, load_merged_cells=False), []
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MOST_CELLS:
            return {"too_wide": about.name, "end": sheet.end}
        rows = _rows(sheet, most_rows)
        for (top, column), (bottom, _) in merges:
            _fill_down(rows, column, top + 1, bottom + 1)
        characters += sum(len(cell) for cells in rows.values() for cell in cells)
        if characters > MOST_CHARACTERS:
            return {"refused": "text"}
        worksheets.append((about.name, list(rows.items())))
    return {"worksheets": worksheets}


def _rows(sheet: CalamineSheet, most: int) -> dict[int, list[str]]:
    grid: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = enumerate(grid, start=1)
    texts = ((number, [as_text(cell) for cell in cells]) for number, cells in rows if cells.count("") < len(cells))
    return dict(islice(((number, cells) for number, cells in texts if any(map(str.strip, cells))), most))


def _fill_down(rows: dict[int, list[str]], column: int, first: int, last: int) -> None:
    """A cell merged down over several rows belongs to each of them."""
    if first in rows and column < len(rows[first]):
        for number in range(first + 1, min(last, next(reversed(rows))) + 1):
            if number in rows:
                rows[number][column] = rows[first][column]


def as_text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return "TRUE" if cell else "FALSE"
        case float():
            # Spreadsheets show 15 digits, which hides binary noise such as 0.30000000000000004.
            return f"{Decimal(f'{cell:.15g}'):f}"
        case CellError():
            return cell.value
        case datetime() if cell.year <= 1900:  # A time of 24 hours or more, such as the ratio 32:9.
            return as_text(cell - datetime.combine(date(1899, 12, 31), time()))
        case datetime():
            return str(cell).removesuffix(" 00:00:00")
        case time():
            return as_text(datetime.combine(date.min, cell) - datetime.combine(date.min, time()))
        case timedelta():
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(cell)


def main() -> None:
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        answer = read(sys.stdin.buffer.read(), int(sys.argv[1]))
    except PasswordError:
        answer = {"refused": "password"}
    except (CalamineError, OSError) as error:
        answer = {"refused": "cells" if "limit exceeded" in str(error) else "damaged"}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    main()
