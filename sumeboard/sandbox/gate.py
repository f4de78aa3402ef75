"""What stands before every API route: the key check and the rate limit."""

import math
from collections import Counter

from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.switches import Switches
from sumeboard.sandbox.wire import Request

WINDOW_SECONDS = 60


def authenticate(request: Request, switches: Switches) -> None:
    sent = (request.headers.get("authorization"), request.headers.get("x-api-key"))
    # Sume refuses both headers together.
    if sent not in ((f"Bearer {switches.api_key}", None), (None, switches.api_key)):
        raise Refusal("unauthorized")


class RateLimit:
    """Separate budgets for reads and writes, in fixed windows."""

    def __init__(self) -> None:
        self._window = 0.0
        self._used: Counter[str] = Counter()

    def spend(self, request: Request, switches: Switches, now: float) -> tuple[dict[str, str], Refusal | None]:
        """The headers that report the budget, and a refusal once it has run out."""
        window, elapsed = divmod(now, WINDOW_SECONDS)
        if window != self._window:
            self._window, self._used = window, Counter()
        reading = request.method == "GET"
        scope, limit = ("read", switches.reads_per_minute) if reading else ("write", switches.writes_per_minute)
        self._used[scope] += 1
        remaining, reset = limit - self._used[scope], math.ceil(WINDOW_SECONDS - elapsed)
        headers = {
            "ratelimit-limit": str(limit),
            "ratelimit-remaining": str(max(remaining, 0)),
            "ratelimit-reset": str(reset),
        }
        return headers, Refusal("rate_limited", details={"scope": scope}, retry_after=reset) if remaining < 0 else None
