"""Keyset paging, newest first: a page costs the same at any depth, and new rows never shift it."""

from typing import Generic, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from ninja import Schema
from pydantic import BaseModel, Field

from sumeboard.web.problems import Invalid

M = TypeVar("M", bound=Model)
Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = Field(description="Pass it as `cursor` for the next page. Null on the last.")


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    cursor: UUID | None = Field(None, description="The `next_cursor` of the page before.")

    def cut(self, rows: QuerySet[M]) -> tuple[list[M], str | None]:
        """One page of `rows`, and the cursor that follows it."""
        if self.cursor:
            # Not from `rows`: that row may have left the filter since, as when a job ends.
            last = rows.model._default_manager.filter(uuid=self.cursor).values_list("pk", flat=True).first()
            if last is None:
                raise Invalid({"cursor": "Give the next_cursor of an earlier page."})
            rows = rows.filter(pk__lt=last)
        found = list(rows.order_by("-pk")[: self.limit + 1])
        page = found[: self.limit]
        return page, str(page[-1].serializable_value("uuid")) if len(found) > self.limit else None
