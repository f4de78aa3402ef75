from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any, Generic, Protocol, TypeVar

from django.utils import timezone

Outcome = TypeVar("Outcome")

# With the 25 s for which a slice takes work, this keeps it within 55 s.
CALL_SECONDS = 28
LONGEST_RETRY_AFTER = 3600


class Call(ABC, Generic[Outcome]):
    """One errand to Sume, split so that no transaction is ever open while we wait for it."""

    @abstractmethod
    def perform(self) -> Outcome:
        """Runs on any thread, and never touches the database."""

    @abstractmethod
    def record(self, outcome: Outcome) -> None:
        """Runs on the slice's own thread, and never calls Sume. The row may have changed since the claim."""

    def cut_short(self) -> None:
        """The slice is ending. Only a call that merely waits for news need take notice."""

    def run(self) -> Outcome:
        outcome = self.perform()
        self.record(outcome)
        return outcome


class Work(Protocol):
    """What the slices of one queue do."""

    threads: int
    taking_seconds: float
    draining_seconds: float

    def is_pending(self) -> bool: ...

    def claim(self, under_way: Sequence[Call[Any]]) -> Iterator[Call[Any]]: ...

    def renew(self, under_way: Sequence[Call[Any]]) -> None:
        """Extend the claims of calls that may outlast them."""


def in_seconds(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def seconds_since(moment: datetime) -> float:
    return (timezone.now() - moment).total_seconds()


def backoff(attempt: int, *, first: float = 2, longest: float = 30, retry_after: float | None = None) -> float:
    """Sume's Retry-After if it gave one, or else a pause that doubles with each attempt, counted from 1."""
    if retry_after and retry_after > 0:
        return min(retry_after, LONGEST_RETRY_AFTER)
    return min(first * 2.0 ** min(attempt - 1, 20), longest)
