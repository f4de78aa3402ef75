"""The preview's list: which rows it shows, a page at a time, and the cells that can be fixed in each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import QueryDict

from sumeboard.sheets.forms import CELL
from sumeboard.sheets.planning.previews import Change, ComparedRow, Preview
from sumeboard.sheets.views.making.controls import Control

PAGE_SIZE = 25
ALL, ERRORS, IDENTICAL, REMOVED, SKIPPED = "all", "errors", "identical", "removed", "left-out"


@dataclass(frozen=True)
class ShownRow:
    compared: ComparedRow
    cells: list[Control]
    same_as: str


class Listing:
    def __init__(self, preview: Preview, query: QueryDict, in_prompt: Sequence[str], typed: Collection[str]) -> None:
        """Rows that have been `typed` in stay in the list, so that fixing one does not take it from under the caret."""
        plan, rows = preview.plan, preview.comparison.rows
        self._columns = {*in_prompt, *plan.columns, plan.identity}
        self._twins = {
            row.row.key: group[1 if row is group[0] else 0].name
            for group in preview.comparison.identical
            for row in group
        }
        compared = {
            ALL: rows,
            ERRORS: [row for row in rows if row.planned.faults],
            **{change.value: [row for row in rows if row.change is change] for change in Change if preview.sheet},
            IDENTICAL: [row for row in rows if row.planned.row.key in self._twins],
        }
        skipped = [
            (row, row.values.get(plan.identity, ""), " · ".join(filter(None, row.values.values())))
            for row in plan.skipped
        ]
        lists: dict[str, Sequence[object]] = {**compared, REMOVED: preview.comparison.removed, SKIPPED: skipped}

        self.show = str(query["show"]) if query.get("show") in lists else ALL
        self.faulty = len(compared[ERRORS])
        self.tabs = [
            (name, name.replace("-", " ").capitalize(), len(listed))
            for name, listed in lists.items()
            if listed or name in (ALL, self.show)
        ]
        if self.show in compared:
            keys = {*typed, *(row.planned.row.key for row in compared[self.show])}
            lists[self.show] = [row for row in rows if row.planned.row.key in keys]
        self.page = Paginator(lists[self.show], PAGE_SIZE).get_page(query.get("page"))

    def rows(self) -> list[ShownRow]:
        return [self._shown(row) for row in self.page if isinstance(row, ComparedRow)]

    def _shown(self, compared: ComparedRow) -> ShownRow:
        row, blamed = compared.planned.row, {fault.column for fault in compared.planned.faults}
        cells = [
            Control(f"{CELL}{row.key}.{column}", column, text, is_faulty=column in blamed)
            for column, text in row.values.items()
            if column in self._columns
        ]
        return ShownRow(compared, cells, self._twins.get(row.key, ""))
