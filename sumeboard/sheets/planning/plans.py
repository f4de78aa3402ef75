from dataclasses import dataclass, field
from typing import Any

from jobs.actions.quote import Checked
from jobs.models import Asset, CatalogueModel
from sumeboard.sheets.reading import Row, Table


@dataclass(frozen=True)
class Fault:
    """What is wrong with a cell, with a row, or else with the recipe's `setting`."""

    message: str
    row: Row | None = field(default=None, compare=False)
    column: str = ""
    setting: str = ""

    def __str__(self) -> str:
        return f"{self.row.place(self.column)}: {self.message}" if self.row else self.message


@dataclass(frozen=True)
class Variant:
    """A column of the contact sheet."""

    model: CatalogueModel
    ratio: str
    take: int
    label: str


@dataclass
class PlannedRow:
    row: Row
    """With its fixes applied."""
    name: str
    prompt: str = ""
    photos: list[Asset] = field(default_factory=list)
    lacks_photo: bool = False
    chosen: set[str] = field(default_factory=set)
    """The fields that the preset, the options or its own cells set."""
    faults: list[Fault] = field(default_factory=list)
    orders: list[Checked] = field(default_factory=list)
    """One for each variant, or none if anything is wrong."""


@dataclass
class Plan:
    table: Table | None = None
    """None if the recipe leaves it unclear where the table is."""
    template: str = ""
    models: list[CatalogueModel] = field(default_factory=list)
    preselected: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By model, the options that it gets where nothing else sets them."""
    identity: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """The field that each mapped column fills, whether chosen or worked out."""
    variants: list[Variant] = field(default_factory=list)
    rows: list[PlannedRow] = field(default_factory=list)
    skipped: list[Row] = field(default_factory=list)
    spare_photos: list[str] = field(default_factory=list)
    recipe_faults: list[Fault] = field(default_factory=list)

    @property
    def faults(self) -> list[Fault]:
        return [*self.recipe_faults, *(fault for row in self.rows for fault in row.faults)]

    @property
    def missing_photos(self) -> list[PlannedRow]:
        return [row for row in self.rows if row.lacks_photo]

    @property
    def job_count(self) -> int:
        return len(self.rows) * len(self.variants)

    @property
    def figures(self) -> str:
        """Rows by models, ratios and takes, and what that comes to."""
        ratios, takes = {one.ratio for one in self.variants}, {one.take for one in self.variants}
        factors = [count for count in (len(self.models), len(ratios), len(takes)) if count > 1]
        kinds = {model.router for model in self.models}
        several_each = any(order.input.get("num_images", 1) > 1 for row in self.rows for order in row.orders)
        noun = kinds.pop() if len(kinds) == 1 and not several_each else "job"
        total = f"{self.job_count:,} {noun}{'' if self.job_count == 1 else 's'}"
        return f"{' × '.join(f'{count:,}' for count in (len(self.rows), *factors))} = {total}" if factors else total
