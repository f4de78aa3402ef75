"""Fills a prompt's `{column}` from a row. Cells are never searched for braces, so their text stays text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from sumeboard.sheets.reading import Table

BRACES = re.compile(r"\{\{([^{}]*)\}\}|\{([^{}]*)\}")
# Braces around anything else, such as JSON or {red|blue}, are the writer's own.
LIKE_A_NAME = re.compile(r"""\s*[^\W\d][^"':|,\n]*""")
MOST_COLUMNS_NAMED = 20


@dataclass(frozen=True)
class Slot:
    column: str
    optional: bool


def names_in(template: str) -> list[str]:
    return [name for _, name in BRACES.findall(template) if LIKE_A_NAME.fullmatch(name)]


def is_optional(name: str) -> bool:
    return name.rstrip().endswith("?")


def no_such_column(name: str, table: Table) -> str:
    if close := get_close_matches(name.casefold(), [column.casefold() for column in table.columns], n=1):
        return f"There is no column “{name}”. Did you mean “{table.column(close[0])}”?"
    return f"There is no column “{name}”. The columns are {', '.join(table.columns[:MOST_COLUMNS_NAMED])}."


class Template:
    def __init__(self, text: str, table: Table) -> None:
        self.unknown: list[str] = []
        self._parts: list[str | Slot] = []
        end = 0
        for match in BRACES.finditer(text):
            self._parts += [text[end : match.start()], self._part(match, table)]
            end = match.end()
        self._parts.append(text[end:])
        self.slots = list(dict.fromkeys(part for part in self._parts if isinstance(part, Slot)))

    def pieces(self, values: Mapping[str, str]) -> list[str]:
        """Not yet joined, so that a prompt which is far too long can be refused before it is built."""
        return [values[part.column] if isinstance(part, Slot) else part for part in self._parts]

    def _part(self, match: re.Match[str], table: Table) -> str | Slot:
        doubled, name = match.groups()
        if name is None:
            return f"{{{doubled}}}"
        if column := table.column(name):
            return Slot(column, optional=is_optional(name))
        if LIKE_A_NAME.fullmatch(name):
            self.unknown.append(name)
        return match[0]
