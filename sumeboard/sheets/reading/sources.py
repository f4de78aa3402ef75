import json
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO, Self

from charset_normalizer import from_bytes

from sumeboard.sheets.reading import workbooks
from sumeboard.sheets.reading.table import Line, TooLarge, Unreadable

LARGEST_BYTES = 20 * 1024 * 1024
# What spreadsheets write. Given more to choose from, short Western files are taken for other alphabets.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


@dataclass(frozen=True)
class Source:
    """All that a file or a paste holds, as values that JSON can store: either text or worksheets."""

    file_name: str = ""
    text: str = ""
    worksheets: list[tuple[str, list[Line]]] = field(default_factory=list)

    @property
    def may_be_a_list(self) -> bool:
        """Whether it may be one prompt a line, with no header."""
        return PurePath(self.file_name).suffix.lower() in ("", ".txt")

    def holds_the_same_as(self, other: Self) -> bool:
        return self.text == other.text and json.dumps(self.worksheets) == json.dumps(other.worksheets)


def read_pasted(text: str) -> Source:
    """Lines, or cells copied from a spreadsheet with their header."""
    data = text.encode(errors="replace")
    _refuse_if_large(data)
    return Source(text=data.decode().replace("\x00", ""))


def read_file(name: str, file: IO[bytes]) -> Source:
    """Goes by what is in the file, because a name's ending is often wrong."""
    data = file.read(LARGEST_BYTES + 1)
    _refuse_if_large(data)
    name = "".join(filter(str.isprintable, PurePath(name).name))
    if data.startswith(workbooks.SIGNATURES):
        return Source(name, worksheets=workbooks.read(data))
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if text is None or "\x00" in str(text):
        raise Unreadable(f"“{name}” is neither a workbook nor plain text. Save it as XLSX, or as CSV in UTF-8.")
    return Source(name, text=str(text))


def _refuse_if_large(data: bytes) -> None:
    if len(data) > LARGEST_BYTES:
        raise TooLarge(f"A sheet may be at most {LARGEST_BYTES // 1024**2} MB. Remove its pictures, or split it.")
