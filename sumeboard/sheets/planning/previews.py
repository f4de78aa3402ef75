"""Sets a plan beside what has been made already, and what it would cost beside what is left to spend."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from django.db.models import Sum

from jobs.actions.create import needs_consent
from jobs.budgeting import Standing
from jobs.models import Batch, Job, Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.sheets.actions import items
from sumeboard.sheets.models import Cell, Sheet
from sumeboard.sheets.planning.plans import Fault, Plan, PlannedRow


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class ComparedRow:
    planned: PlannedRow
    jobs: list[items.Planned]
    """One for each variant. Those that are `is_new` would be charged."""
    change: Change | None
    """None while the row has a fault."""


@dataclass(frozen=True)
class Comparison:
    rows: list[ComparedRow]
    removed: list[str]
    """The names of rows that only the last version has. Their results are kept."""

    @property
    def jobs(self) -> list[items.Planned]:
        return [job for row in self.rows for job in row.jobs]

    @property
    def counts(self) -> dict[str, int]:
        """How many rows are new, changed, unchanged and removed."""
        counted = Counter(row.change for row in self.rows)
        return {change.value: counted[change] for change in Change} | {"removed": len(self.removed)}

    @property
    def identical(self) -> list[list[PlannedRow]]:
        """Groups of rows that ask for the same thing. Each is made, as a further take."""
        groups = defaultdict[str, list[PlannedRow]](list)
        for row in self.rows:
            if row.jobs:
                groups[row.jobs[0].fingerprint].append(row.planned)
        return [group for group in groups.values() if len(group) > 1]


@dataclass(frozen=True)
class Cost:
    """A run's price, beside what is left to spend."""

    to_make: int
    """How many jobs confirming would make and charge for."""
    total_micros: int | None
    """Their price, or None if Sume gave none."""
    reserved_micros: int
    budget: Standing | None
    free_balance_micros: int | None
    """Sume's balance less all unsent work. None if it is unknown, or not the actor's to see."""

    @property
    def over_budget(self) -> bool:
        return self.budget is not None and self.reserved_micros > self.budget.left_micros

    @property
    def over_balance(self) -> bool:
        return self.free_balance_micros is not None and self.reserved_micros > max(self.free_balance_micros, 0)

    @property
    def needs_consent(self) -> bool:
        return needs_consent(self.total_micros)


@dataclass(frozen=True)
class Preview(Cost):
    plan: Plan
    sheet: Sheet | None
    """The batch that has this name already."""
    comparison: Comparison
    faults: list[Fault]
    """Those of the recipe and of the rows to run. It cannot be confirmed while there are any."""
    elsewhere: dict[Batch, int]
    """How many of the jobs to make each other batch in the project has already made."""
    to_cancel: int
    """How many unsent jobs of earlier versions this one no longer asks for."""


def free_balance(actor: Actor) -> int | None:
    balance = Workspace.load().balance_micros
    if balance is None or not actor.oversees_anything():
        return None
    unsent: int = Job.objects.unsent().aggregate(micros=Sum("reserved_micros", default=0))["micros"]
    return balance - unsent


def compare(plan: Plan, sheet: Sheet | None) -> Comparison:
    """A row is changed if something that was made under its name is no longer asked for."""
    jobs = items.plan(sheet.batch if sheet else None, [order for row in plan.rows for order in row.orders])
    kept = items.still_asked_for(sheet.batch, jobs) if sheet else set()
    cells: Sequence[tuple[str, int | None]] = ()
    if sheet and not plan.recipe_faults:
        cells = list(Cell.objects.filter(version=sheet.current_id).values_list("row_name", "item"))
    outdated = {name for name, item in cells if item and item not in kept}
    carried_on = {row.name for row in plan.rows} | {name for name, item in cells if item in kept}

    rows, remaining = [], iter(jobs)
    for row in plan.rows:
        own = list(islice(remaining, len(row.orders)))
        change = Change.CHANGED if row.name in outdated else Change.NEW
        rows.append(
            ComparedRow(row, own, (change if any(job.is_new for job in own) else Change.UNCHANGED) if own else None)
        )
    return Comparison(rows, list(dict.fromkeys(name for name, _ in cells if name not in carried_on)))
