"""Every list is paged the same way. Stored rows go by key, so a page costs the same at any depth and never shifts."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from ninja import Schema
from pydantic import BaseModel, Field

M = TypeVar("M", bound=Model)
Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = Field(description="Pass it as `cursor` for the next page. Null on the last.")


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,18}$", description="The `next_cursor` of the page before.")

    @property
    def position(self) -> int:
        """Zero for the first page."""
        return int(self.cursor or 0)

    def cut(
        self, rows: QuerySet[M], *, oldest_first: bool = False, load: QuerySet[M] | None = None
    ) -> tuple[list[M], str | None]:
        """One page of `rows`, and the cursor that follows it.

        Joins can make a database sort a whole table. With `load`, `rows` gives only keys, and `load` does the joins.
        """
        order = "pk" if oldest_first else "-pk"
        if self.position:
            rows = rows.filter(pk__gt=self.position) if oldest_first else rows.filter(pk__lt=self.position)
        rows = rows.order_by(order)[: self.limit + 1]
        if load is not None:
            rows = load.filter(pk__in=list(rows.values_list("pk", flat=True))).order_by(order)
        page = list(rows)[: self.limit]
        return page, str(page[-1].pk) if len(rows) > self.limit else None

    def cut_list(self, items: Sequence[Item]) -> tuple[Sequence[Item], str | None]:
        """The same, for what is worked out whole and has an order of its own."""
        end = self.position + self.limit
        return items[self.position : end], str(end) if end < len(items) else None
