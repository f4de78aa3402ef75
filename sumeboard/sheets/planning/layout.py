"""Lays a version's rows and variants out as the cells of its contact sheet."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from jobs.bulk import insert_rows
from sumeboard.sheets.actions.items import Identity
from sumeboard.sheets.models import Cell, Item, Version
from sumeboard.sheets.planning.plans import Plan
from sumeboard.sheets.planning.previews import Comparison
from sumeboard.sheets.reading import heading_key
from sumeboard.sheets.recipe import RATIO


class PlannedCell(NamedTuple):
    identity: Identity | None
    """None while its row has a fault."""
    fields: dict[str, Any]


def cells_of(plan: Plan, comparison: Comparison) -> Iterator[PlannedCell]:
    has_take_column = plan.table and plan.table.column("take")
    for row_index, row in enumerate(comparison.rows):
        for index, variant in enumerate(plan.variants):
            job = row.jobs[index] if row.jobs else None
            ratio = job.order.input.get(RATIO, "") if job else variant.ratio
            values = row.planned.row.values if index == 0 else {}
            fields = {
                "row": row_index,
                "column": index,
                "row_name": row.planned.name,
                "variant": variant.label,
                "words": {column: text for column, text in values.items() if heading_key(column) != "ratio"}
                | ({"ratio": ratio} if has_take_column else {"ratio": ratio, "take": str(variant.take)}),
                "source_id": row.planned.photos[0].pk if row.planned.photos else None,
            }
            yield PlannedCell(job.identity if job else None, fields)


def put_cells(version: Version, cells: Sequence[PlannedCell], made: Mapping[Identity, Item], *, is_new: bool) -> None:
    """Add a new version's cells, or give those that it has already their items."""
    rows = [
        fields | {"item_id": made[identity].pk if identity and identity in made else None}
        for identity, fields in cells
        if is_new or identity in made
    ]
    insert_rows(Cell(version=version), rows, unique_fields=["version_id", "row", "column"], update_fields=["item_id"])
