"""Lays a version's rows and variants out as the cells of its contact sheet."""

from collections.abc import Iterator, Mapping

from sumeboard.sheets.actions.items import Identity
from sumeboard.sheets.models import Cell, Item, Version
from sumeboard.sheets.planning.plans import Plan
from sumeboard.sheets.planning.previews import Comparison
from sumeboard.sheets.reading import heading_key
from sumeboard.sheets.recipe import RATIO


def cells_of(version: Version, plan: Plan, comparison: Comparison, made: Mapping[Identity, Item]) -> Iterator[Cell]:
    has_take_column = plan.table and plan.table.column("take")
    for row_index, row in enumerate(comparison.rows):
        for index, variant in enumerate(plan.variants):
            job = row.jobs[index] if row.jobs else None
            ratio = job.order.input.get(RATIO, "") if job else variant.ratio
            values = row.planned.row.values if index == 0 else {}
            yield Cell(
                version=version,
                row=row_index,
                column=index,
                row_name=row.planned.name,
                variant=variant.label,
                words={column: text for column, text in values.items() if heading_key(column) != "ratio"}
                | ({"ratio": ratio} if has_take_column else {"ratio": ratio, "take": str(variant.take)}),
                source=next(iter(row.planned.photos), None),
                item=made.get(job.identity) if job else None,
            )
