"""The script that `workbooks` runs: a workbook in, JSON out. It imports nothing of ours, so that it starts at once."""

import io
import json
import re
import resource
import sys
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from xml.etree import ElementTree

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

# The number formats without which a cell would say something else: 417 shown as 00417, and 0.2 as 20%.
TELLING_FORMAT = re.compile(r"0{2,30}|0(?:\.0+)?%")
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
CELL_NAME = re.compile(r"([A-Z]{1,3})(\d{1,7})")


def read(data: bytes, most_rows: int) -> dict[str, object]:
    workbook, worksheets, characters = load_workbook(io.BytesIO(data)), [], 0
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    formats = _telling_formats(archive) if archive else {}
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
        for number, column, code in _formatted(archive, about.name, formats) if archive and formats else ():
            if column < len(cells := rows.get(number, [])):
                cells[column] = _as_shown(cells[column], code)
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


def _telling_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the number of the XLSX style that has each. Calamine gives only values."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = BUILT_IN_FORMATS | {
        one.get("numFmtId", ""): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/*")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {str(index): code for index, code in enumerate(used) if TELLING_FORMAT.fullmatch(code)}


def _formatted(archive: zipfile.ZipFile, name: str, formats: dict[str, str]) -> Iterator[tuple[int, int, str]]:
    """The row number, column index and format of each number in a worksheet that has one of `formats`."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    [link] = (value for one in sheets if one.get("name") == name for key, value in one.items() if key.endswith("}id"))
    parts = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    [path] = (part.get("Target", "") for part in parts if part.get("Id") == link)
    for _, element in ElementTree.iterparse(archive.open(path[1:] if path.startswith("/") else f"xl/{path}")):
        code, place = formats.get(element.get("s", "")), CELL_NAME.fullmatch(element.get("r", ""))
        if code and place and element.get("t", "n") == "n":
            letters = enumerate(reversed(place[1]))
            yield int(place[2]), sum((ord(letter) - ord("@")) * 26**power for power, letter in letters) - 1, code
        element.clear()


def _as_shown(number: str, code: str) -> str:
    if code.endswith("%"):
        return number and f"{Decimal(number).scaleb(2):f}%"
    return number.zfill(len(code)) if number.isdigit() else number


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
    except (CalamineError, OSError, ElementTree.ParseError, zipfile.BadZipFile) as error:
        answer = {"refused": "cells" if "limit exceeded" in str(error) else "damaged"}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    main()
