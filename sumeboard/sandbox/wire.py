"""Requests and responses as plain values, shared by the server and the in-process transport."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

Json = dict[str, Any]


@dataclass(frozen=True)
class Request:
    method: str
    origin: str  # scheme, host and port, as the caller addressed us
    path: str  # percent-decoded
    query: dict[str, str]
    headers: dict[str, str]  # names in lower case
    body: bytes


@dataclass(frozen=True)
class Hold:
    """Has the server keep an answer back until there is news, and then say what is true by then."""

    seconds: float
    is_over: Callable[[], bool]
    body: Callable[[], bytes]


@dataclass
class Response:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    mishap: Literal["unreachable", "drop", "timeout", "cut"] | None = None  # what befalls it on its way
    delay: float = 0
    hold: Hold | None = None

    @classmethod
    def json(cls, content: object, status: int = 200, headers: dict[str, str] | None = None) -> "Response":
        return cls(status, json.dumps(content).encode(), {"content-type": "application/json", **(headers or {})})

    @classmethod
    def data(cls, data: Json, status: int = 200, headers: dict[str, str] | None = None) -> "Response":
        return cls.json({"data": data}, status, headers)

    @property
    def delivered(self) -> bytes:
        """As much of the body as reaches the caller."""
        return self.body[: len(self.body) // 2] if self.mishap == "cut" else self.body


def timestamp(moment: float | None) -> str | None:
    if moment is None:
        return None
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def dollars(micros: int, places: int = 4) -> str:
    """A decimal string with at least `places` decimals, and more where the amount needs them."""
    whole, fraction = divmod(abs(micros), 1_000_000)
    digits = f"{fraction:06}".rstrip("0").ljust(places, "0")
    return f"{'-' * (micros < 0)}{whole}.{digits}"


def cents(micros: int) -> int:
    """Sume rounds up."""
    return -(-micros // 10_000)
