"""What every operation that spends has in common: a key, a limit, and 202 for new work or 200 for a repeat."""

from typing import TypeVar

from django.http import HttpRequest
from ninja import Status
from pydantic import Field

from jobs import money
from jobs.actions.create import LONGEST_KEY
from sumeboard.api.schemas import Body, example
from sumeboard.sheets.actions.items import Payment

Answer = TypeVar("Answer")

KEY_HEADER = "Idempotency-Key"
# Described here and judged by the action, so that a missing key gets the action's own refusal.
TAKES_KEY = {
    "parameters": [
        {
            "name": KEY_HEADER,
            "in": "header",
            "required": True,
            "description": "Of your choosing. The same key and body again get 200 and the original, and no new charge.",
            "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
            "example": "kites-1",
        }
    ]
}


class Capped(Body, json_schema_extra=example(max_usd="0.25")):
    max_usd: money.Limit | None = Field(None, description="Refuse if the total price is higher, or unknown.")

    @property
    def max_micros(self) -> int | None:
        return money.limit_in_micros(self.max_usd)


def payment(request: HttpRequest, body: Capped) -> Payment:
    return Payment(request.headers.get(KEY_HEADER, ""), body.max_micros)


def started(repeated: bool, answer: Answer) -> Status[Answer]:
    return Status(200 if repeated else 202, answer)
