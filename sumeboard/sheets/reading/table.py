import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sumeboard.web.problems import Problem

Line = tuple[int, list[str]]
"""A row of a file that is not blank: its number there, and its cells."""

NOT_OF_A_HEADING = re.compile(r"[\s_\-?*:]+")


class Unreadable(Problem):
    status = 422
    code = "unreadable_sheet"


class TooLarge(Unreadable):
    status = 413
    code = "sheet_too_large"


@dataclass(frozen=True)
class Row:
    key: str
    """Made from its content, so a fix follows the row into the next version and lapses if the row is edited."""
    worksheet: str
    number: int
    """As a spreadsheet shows it."""
    values: dict[str, str]
    letters: Mapping[str, str]
    doubt: str = ""
    """Why it may not be the row that it seems. It must be edited or left out."""

    def place(self, column: str = "") -> str:
        """Such as “Spring, cell C5 (Colour)” or “row 5”."""
        where = f"cell {self.letters[column]}{self.number} ({column})" if column else f"row {self.number}"
        return f"{self.worksheet}, {where}" if self.worksheet else where.replace(where[0], where[0].upper(), 1)


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    header_row: int
    """0 for a list of lines, which has none."""
    worksheets: tuple[str, ...] = ()
    """Those that the rows come from."""
    all_worksheets: tuple[str, ...] = ()

    def column(self, name: str) -> str | None:
        """The column that someone means by `name`, whatever its case and spaces."""
        return self._by_key.get(heading_key(name))

    def filled(self, column: str) -> list[str]:
        return [row.values[column] for row in self.rows if row.values[column]]

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {heading_key(column): column for column in self.columns}


def heading_key(heading: str) -> str:
    return NOT_OF_A_HEADING.sub("", unicodedata.normalize("NFKC", heading).casefold())


def column_letter(index: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
