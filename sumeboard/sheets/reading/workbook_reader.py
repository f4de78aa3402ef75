"""The script that `workbooks` runs: a workbook in, JSON out. It imports nothing of ours, so that it starts at once."""

import io
import json
import re
import resource
import sys
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import NamedTuple
from xml.etree import ElementTree

import xlrd
from python_calamine import (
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
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
KEPT_AS_SHOWN = re.compile(r"0[0-9]+|TRUE|FALSE")
DURATION = re.compile(r"PT(\d{1,6})H(\d\d)M(\d\d)[\d.]*S")


class Look(NamedTuple):
    """What calamine does not tell of some cells. Rows count from 1 and columns from 0."""

    rows: range
    columns: range
    format: str = ""
    text: str = ""
    """In place of calamine's."""
    merged_rows: int = 1


def read(data: bytes, most_rows: int) -> dict[str, object]:
    workbook, worksheets, characters = load_workbook(io.BytesIO(data)), [], 0
    looks_in = _looks(data)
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
        for look in looks_in(about.name):
            _show(rows, look)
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


def _show(rows: dict[int, list[str]], look: Look) -> None:
    for number in range(look.rows.start, min(look.rows.stop, next(reversed(rows), 0) + 1)):
        cells = rows.get(number, [])
        for column in range(look.columns.start, min(look.columns.stop, len(cells))):
            cells[column] = look.text or _as_shown(cells[column], look.format)
            _fill_down(rows, column, number, number + look.merged_rows - 1)


def _looks(data: bytes) -> Callable[[str], Iterable[Look]]:
    """By a worksheet's name. Calamine gives only values, and each kind of file keeps their formats in its own way."""
    if not data.startswith(b"PK"):
        return partial(
            _xls_looks,
            xlrd.open_workbook(
                file_contents=data, formatting_info=True, logfile=sys.stderr, on_demand=True, ragged_rows=True
            ),
        )
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return _ods_looks(archive).__getitem__
    return partial(_xlsx_looks, archive, _telling_formats(archive))


def _formatted(number: int, column: int, code: str) -> Look:
    return Look(range(number, number + 1), range(column, column + 1), code)


def _xls_looks(book: xlrd.Book, name: str) -> Iterator[Look]:
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    for number, cells in enumerate(book.sheet_by_name(name).get_rows(), start=1):
        for column, cell in enumerate(cells):
            if cell.ctype == xlrd.XL_CELL_NUMBER and TELLING_FORMAT.fullmatch(code := codes[cell.xf_index or 0]):
                yield _formatted(number, column, code)


def _ods_looks(archive: zipfile.ZipFile) -> dict[str, list[Look]]:
    by_name, looks, rows = defaultdict[str, list[Look]](list), list[Look](), range(1, 1)
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{TABLE}table-row":
            rows, columns = _after(rows, element.get(f"{TABLE}number-rows-repeated")), range(0)
            for cell in element:
                columns = _after(columns, cell.get(f"{TABLE}number-columns-repeated"))
                text, merged_rows = _ods_text(cell), int(cell.get(f"{TABLE}number-rows-spanned", 1))
                if text or merged_rows > 1:
                    looks.append(Look(rows, columns, text=text, merged_rows=merged_rows))
            element.clear()
        elif element.tag == f"{TABLE}table":
            by_name[element.get(f"{TABLE}name", "")], looks, rows = looks, [], range(1, 1)
    return by_name


def _after(earlier: range, repeated: str | None) -> range:
    return range(earlier.stop, earlier.stop + int(repeated or 1))


def _ods_text(cell: ElementTree.Element) -> str:
    """Where its value alone would not read as it does in XLSX. ODS stores what a cell shows as well."""
    match cell.get(f"{OFFICE}value-type"):
        case "percentage":
            return _as_shown(as_text(float(cell.get(f"{OFFICE}value", 0))), "%")
        case "float" if KEPT_AS_SHOWN.fullmatch(shown := cell.findtext("{*}p", "")):
            return shown
        case "time" if parts := DURATION.fullmatch(cell.get(f"{OFFICE}time-value", "")):
            return as_text(timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=int(parts[3])))
    return ""


def _telling_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the number of the XLSX style that has each."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = BUILT_IN_FORMATS | {
        one.get("numFmtId", ""): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/*")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*"))
    return {str(index): code for index, code in enumerate(used) if TELLING_FORMAT.fullmatch(code)}


def _xlsx_looks(archive: zipfile.ZipFile, formats: dict[str, str], name: str) -> Iterator[Look]:
    if not formats:
        return
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    [link] = (value for one in sheets if one.get("name") == name for key, value in one.items() if key.endswith("}id"))
    parts = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    [path] = (part.get("Target", "") for part in parts if part.get("Id") == link)
    for _, element in ElementTree.iterparse(archive.open(path[1:] if path.startswith("/") else f"xl/{path}")):
        code, place = formats.get(element.get("s", "")), CELL_NAME.fullmatch(element.get("r", ""))
        if code and place and element.get("t", "n") == "n":
            letters = enumerate(reversed(place[1]))
            column = sum((ord(letter) - ord("@")) * 26**power for power, letter in letters) - 1
            yield _formatted(int(place[2]), column, code)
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
    except MemoryError:
        answer = {"refused": "cells"}
    except Exception as error:  # For a damaged file, xlrd raises whatever it trips over.
        answer = {"refused": "cells" if "limit exceeded" in str(error) else "damaged"}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    main()
