"""What the admin pages of every app share."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import Model
from django.http import HttpRequest

from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Problem

M = TypeVar("M", bound=Model)

# An action may call Sume once a row, and "select all" can mean every job there is.
MAX_SELECTED = 100


class RecordAdmin(admin.ModelAdmin[M]):
    """Rows to look at. They change only through named actions, which call the same code as the pages and the API."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def at_most_allowed(self, request: HttpRequest, rows: Iterable[M]) -> list[M]:
        """The selected rows, or none of them and a message if they are too many."""
        selected = list(islice(rows, MAX_SELECTED + 1))
        if len(selected) > MAX_SELECTED:
            messages.error(request, f"Select at most {MAX_SELECTED} at a time. Nothing was changed.")
            return []
        return selected

    def apply(self, request: HttpRequest, rows: Iterable[M], action: Callable[[Actor, M], str]) -> None:
        """Run `action` on each row and report what it said. One row's refusal does not stop the rest."""
        selected = self.at_most_allowed(request, rows)
        outcomes: Counter[tuple[int, str]] = Counter()
        for row in selected:
            try:
                outcomes[messages.SUCCESS, action(Actor.of(request), row)] += 1
            except Problem as problem:
                outcomes[messages.WARNING, problem.message] += 1
        for (level, text), count in outcomes.items():
            messages.add_message(request, level, f"{count} of {len(selected)}: {text}" if len(selected) > 1 else text)


class RecordInline(admin.TabularInline[Any, Any]):
    """Part of its parent's record: whoever may see the parent sees these, and nobody edits them."""

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
