from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from jobs import money
from jobs.actions import references
from jobs.actions.catalogue import offered_model
from jobs.actions.validate import validate
from jobs.models import Asset, CatalogueModel
from jobs.prices import Pricer
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Forbidden, Invalid

MOST_JOBS = 10_000
MOST_FAULTS_SHOWN = 20


@dataclass(frozen=True)
class Order:
    """One job, as someone asks for it. `input` has Sume's own fields."""

    model: str
    input: Mapping[str, Any]


@dataclass(frozen=True)
class Checked:
    """An order that the model can take."""

    model: CatalogueModel
    input: dict[str, Any]
    assets: frozenset[Asset]


@dataclass(frozen=True)
class Priced(Checked):
    micros: int | None

    @property
    def reserved_micros(self) -> int:
        return money.up_to_a_cent(self.micros or 0)


def quote(actor: Actor, orders: Sequence[Order], *, numbered: bool = False) -> list[Priced]:
    """Check and price orders, at no cost. With `numbered`, a fault is named like `jobs.3.prompt`."""
    if not actor.billable_projects().exists():
        raise Forbidden("Only those who may generate can ask for prices.")
    return price(check(actor, orders, numbered=numbered))


def check(actor: Actor, orders: Sequence[Order], *, numbered: bool = False) -> list[Checked]:
    if not 1 <= len(orders) <= MOST_JOBS:
        raise Invalid({"jobs": f"Send between 1 and {MOST_JOBS:,} jobs at a time."})
    checker, checked, faults = Checker(actor), [], dict[str, str]()
    for number, order in enumerate(orders):
        try:
            checked.append(checker.check(order))
        except Invalid as invalid:
            prefix = f"jobs.{number}." if numbered else ""
            faults |= {prefix + name: fault for name, fault in invalid.fields.items()}
            if not numbered or len(faults) >= MOST_FAULTS_SHOWN or "model" in invalid.fields:
                break
    if faults:
        raise Invalid(faults)
    return checked


def price(checked: Sequence[Checked]) -> list[Priced]:
    pricer = Pricer()
    return [
        Priced(one.model, one.input, one.assets, pricer.price(one.model.pk, one.input, one.assets)) for one in checked
    ]


class Checker:
    """Checks orders one by one, reading each model and each file only once."""

    def __init__(self, actor: Actor, known: Mapping[str, Asset] | None = None) -> None:
        """`known` has, by handle, files that the caller has already read and found visible to the actor."""
        self._known = known or {}
        self._model = cache(offered_model)
        self._asset = cache(partial(references.find_referenced, actor))

    def check(self, order: Order) -> Checked:
        model = self._model(order.model)
        inputs = validate(model.spec, order.input)
        used = [
            (field, self._known.get(handle) or self._asset(handle))
            for field, handle in references.handles_in(model.spec, inputs)
        ]
        if faults := {field.name: fault for field, asset in used if (fault := references.fault_in(field, asset))}:
            raise Invalid(faults)
        return Checked(model, inputs, frozenset(asset for _, asset in used if asset))


def total_micros(priced: Sequence[Priced]) -> int | None:
    """What will be booked, as Sume rounds each job up to a cent. None if any price is unknown."""
    return None if any(one.micros is None for one in priced) else sum(one.reserved_micros for one in priced)
