"""Money is integer micro-dollars everywhere but at the edges."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

DOLLAR = 1_000_000
CENT = 10_000

# The most that a script or an agent is willing to pay, in dollars.
Limit = Annotated[Decimal, Field(ge=0, le=1_000_000_000, decimal_places=6)]


def to_micros(dollars: Decimal) -> int:
    return int(dollars * DOLLAR)


def limit_in_micros(limit: Limit | None) -> int | None:
    return None if limit is None else to_micros(limit)


def up_to_a_cent(micros: int) -> int:
    """Sume holds and reports whole cents, rounded up."""
    return -(-micros // CENT) * CENT


def as_decimal(micros: int) -> Decimal:
    """Exact, with at least two places: 0.05, 0.053, 12.00."""
    dollars = Decimal(micros) / DOLLAR
    return dollars.quantize(Decimal("0.01")) if micros % CENT == 0 else dollars


def as_text(micros: int) -> str:
    return f"{'−' if micros < 0 else ''}${as_decimal(abs(micros)):,f}"
