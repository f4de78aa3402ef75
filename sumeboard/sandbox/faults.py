"""Injected faults: which are waiting, and what each does to an answer."""

import json
from collections import defaultdict, deque
from dataclasses import dataclass, replace
from typing import Any

from sumeboard.sandbox.errors import KINDS
from sumeboard.sandbox.wire import Response

BROKEN_ANSWERS = ("unreachable", "drop", "timeout", "html", "empty", "cut", "corrupt", "unknown_state")
NAMES = (*KINDS, *BROKEN_ANSWERS)
PROXY_PAGE = b"<html><head><title>502 Bad Gateway</title></head><body><h1>Bad Gateway</h1></body></html>"


@dataclass
class Fault:
    name: str
    times: int
    after: bool

    def needs_answer(self, method: str) -> bool:
        """Whether the honest work is done first. Damaging an answer takes an answer to damage."""
        return self.after or self.name in ("corrupt", "unknown_state") or (self.name == "cut" and method == "GET")

    def spoil(self, honest: Response) -> Response:
        match self.name:
            case "unreachable" | "drop" | "timeout" | "cut" as mishap:
                return replace(honest, mishap=mishap, hold=None)
            case "html":
                return Response(502, PROXY_PAGE, {"content-type": "text/html"})
            case "empty":
                return Response(200, b"", {"content-type": "application/json"})
            case "unknown_state" if honest.headers.get("content-type") == "application/json":
                body = json.dumps(json.loads(honest.body, object_hook=_lose_state)).encode()
                return replace(honest, body=body, hold=None)
            case "corrupt":
                body = honest.body[:-8] + bytes(byte ^ 0xFF for byte in honest.body[-8:])
                return replace(honest, body=body, hold=None)
        return honest


def _lose_state(member: dict[str, Any]) -> dict[str, Any]:
    if "sume_status" in member:
        return member | {"status": "MIGRATING", "sume_status": "migrating", "terminal": False, "result_ready": False}
    if "idempotency_key" in member:
        return member | {"status": "migrating", "result": None, "error": None, "usage_summary": None}
    return member


class Faults:
    """Each route's faults, in the order they were injected."""

    def __init__(self) -> None:
        self._waiting: defaultdict[str, deque[Fault]] = defaultdict(deque)

    def add(self, route: str, fault: Fault) -> None:
        self._waiting[route].append(fault)

    def take(self, route: str) -> Fault | None:
        waiting = self._waiting[route]
        if not waiting:
            return None
        waiting[0].times -= 1
        return waiting[0] if waiting[0].times else waiting.popleft()

    def clear(self) -> None:
        self._waiting.clear()
