"""What the `batch` command says of a preview before it asks."""

from collections.abc import Iterator, Sequence

from django.template.defaultfilters import pluralize

from jobs import money
from jobs.engine.workers import workers_alive
from sumeboard.sheets.planning import Plan
from sumeboard.sheets.planning.previews import Preview


def lines(name: str, preview: Preview) -> Iterator[str]:
    plan = preview.plan
    yield f"{name}: {plan.figures}"
    yield f"Read {_how_it_was_read(plan)}."
    if preview.sheet:
        yield f"Rows: {', '.join(f'{count:,} {what}' for what, count in preview.comparison.counts.items())}."
    if identical := preview.comparison.identical:
        groups = [" = ".join(row.name for row in rows[:5]) for rows in identical]
        yield f"Identical rows, kept as takes: {some(groups)}."
    if plan.spare_photos:
        yield f"Photos that match no row: {some(plan.spare_photos)}."
    for batch, count in preview.elsewhere.items():
        yield f"“{batch}” has already made {count:,} of these. Give its name with --name to not pay for them again."
    if preview.to_cancel:
        yield f"To cancel, as not started and no longer needed: {preview.to_cancel:,}."
    if not preview.to_make:
        yield "Nothing new to make, and nothing to pay."
        return
    if preview.total_micros is None:
        yield f"To make: {preview.to_make:,}, at an unknown price, because Sume gave none."
    else:
        yield f"To make: {preview.to_make:,}, for {money.as_text(preview.total_micros)}."
    if preview.over_balance:
        yield "Sume's balance, less unsent work, does not cover this. Sending will pause when it runs out."
    if preview.sheet and preview.sheet.batch.paused_at:
        yield "The batch is paused. Jobs will wait until it is resumed."
    if not workers_alive():
        yield "The workers are not running. Jobs will wait until `sumeboard up` is."


def some(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _how_it_was_read(plan: Plan) -> str:
    worksheets = f" from {some(plan.table.worksheets)}" if plan.table and plan.table.worksheets else ""
    mapped = "".join(f", with “{column}” as {field}" for column, field in plan.columns.items())
    return f"{len(plan.rows):,} row{pluralize(len(plan.rows))}{worksheets}{mapped}"
