"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

BYTE_ORDER_MARK = "\ufeff"  # Without it Excel misreads everything but ASCII.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_download(name: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    headers = {"Content-Disposition": str(content_disposition_header(True, f"{name}.csv"))}
    return HttpResponse(csv_text(rows), content_type="text/csv; charset=utf-8", headers=headers)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """To be sent as UTF-8. Text never becomes a formula, so give amounts as numbers, which may be negative."""
    return BYTE_ORDER_MARK + "".join(map(csv_line, rows))


def csv_line(row: Iterable[object]) -> str:
    line = io.StringIO()
    # Quoted text stays in one cell even where the spreadsheet splits at semicolons.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, row))
    return line.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell
