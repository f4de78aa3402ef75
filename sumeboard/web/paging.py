"""Ids read from links, and keyset paging by them, newest first: a page costs the same at any depth."""

from dataclasses import dataclass
from typing import Generic, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from django.http import HttpRequest

from sumeboard.web.problems import NotFound, Problem

M = TypeVar("M", bound=Model)

PAGE_SIZE = 50
MOST_DIGITS = 18


@dataclass(frozen=True)
class Page(Generic[M]):
    rows: list[M]
    before: int | None
    older: int | None
    """The `before` of the next page."""


def page_of(request: HttpRequest, rows: QuerySet[M], size: int = PAGE_SIZE) -> Page[M]:
    if before := whole_number(request.GET.get("before", "")):
        rows = rows.filter(pk__lt=before)
    found = list(rows.order_by("-pk")[: size + 1])
    return Page(found[:size], before, found[size - 1].pk if found[size:] else None)


def whole_number(text: str) -> int | None:
    """An id from a link or a button, where nobody types it."""
    if text and not (text.isdecimal() and len(text) <= MOST_DIGITS):
        raise Problem("This link is damaged. Go back and try again.")
    return int(text) if text else None


def public_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise NotFound("There is no such item.") from None
