"""Keeps secrets and people's words out of the console, whichever library is speaking."""

import logging
import re
from collections.abc import Iterable

HIDDEN = "[hidden]"
PRIVATE = re.compile(
    r"""(?P<kept>
          https?://[^/\s]+/(?=[^\s'"])   # a path or a query can be a credential
        | Bearer\ | smb_
        )[^\s'"]+
      | (?P<row>Failing\ row\ contains\ )(?s:.*)  # PostgreSQL quotes the row, prompt included""",
    re.VERBOSE,
)


class DiscreetFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", "%Y-%m-%d %H:%M:%S", style="{")
        self.secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if path := getattr(getattr(record, "request", None), "path", ""):
            # Links carry tokens in their paths, so name the route instead.
            match = record.__dict__["request"].resolver_match
            text = text.replace(f": {path}", f": /{match.route}" if match else f": {HIDDEN}")
        for secret in self.secrets:
            text = text.replace(secret, HIDDEN)
        return PRIVATE.sub(lambda found: (found["kept"] or found["row"]) + HIDDEN, text)


def is_a_fault(record: logging.LogRecord) -> bool:
    """A 503 that a view chose to give, as /healthz does, is an answer."""
    return bool(record.exc_info) or getattr(record, "status_code", None) != 503
