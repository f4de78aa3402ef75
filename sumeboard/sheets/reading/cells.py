"""Undoes what typing, copying and spreadsheets do to a cell's text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

from sumeboard.sheets.reading.table import Line

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\u00ad\u200b\u2060\ufeff\ud800-\udfff]")
LINE_BREAK = re.compile("\r\n?|[\x0b\x0c]")
FIXED_SPACE = re.compile("[\u00a0\u2007\u202f]")
# How exports keep a spreadsheet from dropping the zeros of 00417.
KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'(\d+)""")
RATIO = re.compile(r"(\d{1,3})\s*[:：x×/]\s*(\d{1,3})(?::00(?:\.0+)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
# A time whose cell has lost its format is a fraction of a day.
PART_OF_A_DAY = re.compile(r"0[.,](\d{5,20})")
ERROR = re.compile(r"#(?:N/A|[A-ZÜ/0]{3,12}[!?])|Err:\d{3}")
# Spreadsheets shorten numbers of 12 digits or more, such as barcodes. Smaller ones are only written another way.
ROUNDED = re.compile(r"\d(?:[.,]\d{1,9})?E\+[1-9]\d")
SCIENTIFIC = re.compile(r"-?\d(?:\.\d+)?[Ee][+-]0\d")
CODE_FENCE = re.compile(r"```\w*")


def tidy(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = FIXED_SPACE.sub(" ", LINE_BREAK.sub("\n", INVISIBLE.sub("", text)))
        text = unicodedata.normalize("NFC", text)
    text = text.strip()
    if kept := KEPT_AS_TEXT.fullmatch(text):
        return kept[1] or kept[2] or ""
    return f"{Decimal(text).normalize():f}" if SCIENTIFIC.fullmatch(text) else text


def filled_lines(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Line]:
    """The rows that are not blank, tidied and without their trailing empty cells."""
    for number, raw in rows:
        if any(raw):
            cells = [cell and tidy(cell) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not CODE_FENCE.fullmatch(cells[0]):
                yield number, cells


def as_ratio(text: str) -> str | None:
    """A spreadsheet takes 16:9 for a time, and writes it back as 16:09, 16:09:00, 4:09 PM or 0.672917."""
    if fraction := PART_OF_A_DAY.fullmatch(text):
        minutes = float(f"0.{fraction[1]}") * 24 * 60
        width, height = divmod(round(minutes), 60)
        return f"{width}:{height}" if width and height and abs(minutes - round(minutes)) < 0.01 else None
    if not (match := RATIO.fullmatch(text)):
        return None
    width = int(match[1])
    if half := match[3]:
        width = width % 12 + (12 if half.lower() == "p" else 0)
    return f"{width}:{int(match[2])}"


def damage_in(text: str) -> str | None:
    """Why a cell no longer holds what its author meant."""
    if ERROR.fullmatch(text):
        return f"It holds the formula error {text}."
    if ROUNDED.fullmatch(text):
        return f"A spreadsheet rounded a long number to {text}. Format the column as text, and type it again."
    return None
