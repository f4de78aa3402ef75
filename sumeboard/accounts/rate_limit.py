"""Stops a runaway script. Each web process counts for itself, in memory, so that a request costs no database write."""

import math
import threading
import time
from collections import Counter

from sumeboard.accounts.models import Token
from sumeboard.web.problems import Problem

# Enough to poll 600 jobs, one by one, every two seconds.
REQUESTS_PER_MINUTE = 20_000


class RateLimited(Problem):
    status = 429
    code = "rate_limited"

    def __init__(self, retry_after: int) -> None:
        super().__init__(
            f"A token may make {REQUESTS_PER_MINUTE:,} requests a minute. Nothing was done: "
            f"send this one again in {retry_after} s."
        )
        self.retry_after = retry_after


class Tally:
    """Each token's requests in the current minute."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.minute = 0.0
        self.requests: Counter[str] = Counter()

    def count(self, token: Token) -> None:
        with self.lock:
            minute, second = divmod(time.time(), 60)
            if minute != self.minute:
                self.minute, self.requests = minute, Counter()
            self.requests[token.digest] += 1
            if self.requests[token.digest] > REQUESTS_PER_MINUTE:
                raise RateLimited(math.ceil(60 - second))


count_request = Tally().count
