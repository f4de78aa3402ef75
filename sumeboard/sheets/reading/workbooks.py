"""Reads XLSX, XLS and ODS in a process of its own.

Calamine sets memory aside for the whole rectangle that a worksheet's cells span, and ends the process if it cannot. So
one cell in the far corner of a tiny file would otherwise take the web server down.
"""

import io
import json
import subprocess
import sys
import zipfile
from itertools import islice
from pathlib import Path

from sumeboard.sheets.reading.cells import filled_lines
from sumeboard.sheets.reading.headers import MOST_LINES
from sumeboard.sheets.reading.table import Line, TooLarge, Unreadable, column_letter

ZIP = b"PK\x03\x04"
# The older XLS, and also any workbook that has a password.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
SIGNATURES = (ZIP, COMPOUND_FILE)
LARGEST_UNPACKED_BYTES = 200 * 1024 * 1024
PATIENCE_SECONDS = 30
READER = Path(__file__).with_name("workbook_reader.py")

DAMAGED = "This workbook cannot be read: it is damaged, of another kind or too vast. Copy the table into a new one."
STRAY_CELL = "Ctrl+End in the spreadsheet goes to the last cell. Clear it if it is a stray, or copy the table out."


def read(data: bytes) -> list[tuple[str, list[Line]]]:
    """The worksheets that are neither hidden nor empty."""
    if data.startswith(ZIP):
        _refuse_if_large_unpacked(data)
    try:
        reader = subprocess.run(
            [sys.executable, "-P", READER, str(MOST_LINES)], input=data, capture_output=True, timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise TooLarge("This workbook takes too long to read. Copy the table into a new one.") from error
    match json.loads(reader.stdout) if reader.returncode == 0 else None:
        case {"worksheets": worksheets}:
            tidied = [(name, list(islice(filled_lines(rows), MOST_LINES))) for name, rows in worksheets]
            return [(name, lines) for name, lines in tidied if lines]
        case {"too_wide": name, "end": [row, column]}:
            raise TooLarge(f"“{name}” reaches as far as cell {column_letter(column)}{row + 1}. {STRAY_CELL}")
        case {"refused": "text"}:
            raise TooLarge("This workbook holds too much text. Copy the table into a new one.")
        case {"refused": "password"}:
            raise Unreadable("This workbook has a password. Save a copy without one.")
        case {"refused": "damaged"}:
            raise Unreadable(DAMAGED)
    raise TooLarge(f"This workbook's cells spread too far to be read. {STRAY_CELL}")


def _refuse_if_large_unpacked(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable(DAMAGED) from error
    if unpacked > LARGEST_UNPACKED_BYTES:
        most = LARGEST_UNPACKED_BYTES // 1024**2
        raise TooLarge(f"This workbook unpacks to more than {most} MB. Copy the table into a new one.")
