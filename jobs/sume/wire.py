"""Tolerant reading of Sume's JSON, which changes often: a member of the wrong type counts as absent."""

import json
import math
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Self

LONGEST_TEXT = 4000
LARGEST_COUNT = 2**48


class Wire:
    def __init__(self, value: object) -> None:
        self.raw: Mapping[str, Any] = value if isinstance(value, dict) else {}

    @classmethod
    def decode(cls, content: bytes) -> Self:
        """Empty for whatever is not a JSON object."""
        try:
            return cls(json.loads(content))
        except (ValueError, RecursionError):
            return cls(None)

    def __bool__(self) -> bool:
        return bool(self.raw)

    def __getitem__(self, name: str) -> Self:
        return type(self)(self.raw.get(name))

    def items(self, name: str) -> list[Self] | None:
        value = self.raw.get(name)
        return [type(self)(item) for item in value] if isinstance(value, list) else None

    def text(self, name: str) -> str:
        """Always storable: databases refuse NUL and lone surrogates."""
        value = self.raw.get(name)
        return (
            value[:LONGEST_TEXT].replace("\0", "").encode(errors="replace").decode() if isinstance(value, str) else ""
        )

    def flag(self, name: str) -> bool:
        return self.raw.get(name) is True

    def number(self, name: str) -> float | None:
        """Sume writes some numbers as strings, and headers are nothing else."""
        value = self.raw.get(name)
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            return None
        try:
            number = float(value)
        except (ValueError, OverflowError):
            return None
        return number if math.isfinite(number) else None

    def count(self, name: str) -> int | None:
        number = self.number(name)
        return int(number) if number is not None and 0 <= number < LARGEST_COUNT else None

    def dollars_as_micros(self, name: str) -> int | None:
        number = self.number(name)
        return round(number * 1_000_000) if number is not None and abs(number) * 1_000_000 < LARGEST_COUNT else None

    def moment(self, name: str) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self.text(name))
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
