from dataclasses import dataclass

from jobs.budgeting import Standing


@dataclass(frozen=True)
class Cost:
    """What `sheets/checkout.html` reads of a run's price."""

    to_make: int
    total_micros: int | None
    reserved_micros: int
    budget: Standing | None
    free_balance_micros: int | None

    @property
    def over_budget(self) -> bool:
        return self.budget is not None and self.reserved_micros > self.budget.left_micros

    @property
    def over_balance(self) -> bool:
        return self.free_balance_micros is not None and self.reserved_micros > max(self.free_balance_micros, 0)
