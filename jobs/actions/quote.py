from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from jobs import money
from jobs.actions.catalogue import offered_model
from jobs.actions.validate import validate
from jobs.models import CatalogueModel
from jobs.prices import Pricer
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Forbidden, Invalid

MOST_JOBS = 10_000
MOST_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Order:
    """One job, as someone asks for it. `input` has Sume's own fields."""

    model: str
    input: Mapping[str, Any]


@dataclass(frozen=True)
class Priced:
    """An order that the model can take."""

    model: CatalogueModel
    input: dict[str, Any]
    micros: int | None

    @property
    def reserved_micros(self) -> int:
        return money.up_to_a_cent(self.micros or 0)


def quote(actor: Actor, orders: Sequence[Order], *, numbered: bool = False) -> list[Priced]:
    """Check and price orders, at no cost. With `numbered`, a fault is named like `jobs.3.prompt`."""
    if not actor.projects(Role.CREATOR).exists():
        raise Forbidden("Only those who may generate can ask for prices.")
    if not 1 <= len(orders) <= MOST_JOBS:
        raise Invalid({"jobs": f"Send between 1 and {MOST_JOBS:,} jobs at a time."})
    find_model = cache(offered_model)
    checked, faults = [], dict[str, str]()
    for number, order in enumerate(orders):
        try:
            model = find_model(order.model)
            checked.append((model, validate(model.spec, order.input)))
        except Invalid as invalid:
            prefix = f"jobs.{number}." if numbered else ""
            faults |= {prefix + name: fault for name, fault in invalid.fields.items()}
            if not numbered or len(faults) >= MOST_FAULTS_SHOWN or "model" in invalid.fields:
                break
    if faults:
        raise Invalid(faults)
    pricer = Pricer()
    return [Priced(model, inputs, pricer.price(model.pk, inputs)) for model, inputs in checked]


def total_micros(priced: Sequence[Priced]) -> int | None:
    """None if any price is unknown."""
    return None if any(one.micros is None for one in priced) else sum(one.micros or 0 for one in priced)
