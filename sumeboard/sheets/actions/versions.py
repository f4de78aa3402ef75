"""From a sheet to a running batch: start a draft, change it, preview it and confirm it. Only `confirm` spends.

A version that has been run never changes. After a pilot, confirm it again to run the rest, or `revise` it first.
"""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from jobs import budgeting
from jobs.actions.access import project_to_bill
from jobs.actions.budgets import tightest
from jobs.actions.cancel import cancel_unsent
from jobs.actions.quote import MOST_FAULTS_SHOWN, total_micros
from jobs.models import Asset, Batch
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.sheets.actions import items
from sumeboard.sheets.models import Sheet, Version
from sumeboard.sheets.models.sheets import LONGEST_NAME
from sumeboard.sheets.planning import Fault, Plan, make_plan, table_of
from sumeboard.sheets.planning.layout import cells_of, put_cells
from sumeboard.sheets.planning.previews import Change, ComparedRow, Comparison, Preview, compare, free_balance
from sumeboard.sheets.reading import Source
from sumeboard.sheets.recipe import Recipe
from sumeboard.web.problems import Conflict, Invalid, NotFound, Problem

KEEP_DRAFTS = timedelta(days=14)
DRIFTED = "Its preset has changed since this version was started. To use it as it is now, make a new version."

Pilot = int | Collection[str] | None
"""That many of the first rows, or the rows with these keys. None is every row."""


class HasFaults(Problem):
    status = 422
    code = "sheet_has_faults"

    def __init__(self, faults: Sequence[Fault]) -> None:
        shown = faults[:MOST_FAULTS_SHOWN]
        more = f" There are {len(faults) - 1:,} more." if len(faults) > 1 else ""
        fields = {fault.row.place(fault.column) if fault.row else fault.setting: fault.message for fault in shown}
        super().__init__(f"Nothing was run. {faults[0]}{more}", fields=fields)


def find_version(actor: Actor, version_id: UUID) -> Version:
    if version := Version.objects.visible_to(actor).select_related("project", "sheet").filter(uuid=version_id).first():
        return version
    raise NotFound("There is no such batch or draft.")


def unsaved_draft(actor: Actor, project_id: int | None, source: Source, *, name: str = "", **changes: Any) -> Version:
    """Its recipe is that of the batch with this name, if there is one, with `changes` to the `Recipe`'s fields."""
    project = project_to_bill(actor, project_id)
    default = PurePath(source.file_name).stem[:LONGEST_NAME].strip() or f"Pasted {timezone.localtime():%Y-%m-%d %X}"
    draft = Version(project=project, user=actor.user, name=_clean_name(name or default), table=vars(source))
    draft.recipe = _remembered(draft).but(**changes).as_json()
    return draft


def start_draft(actor: Actor, project_id: int | None, source: Source, *, name: str = "", **changes: Any) -> Version:
    """`source` comes from `reading.read_file` or `reading.read_pasted`."""
    draft = unsaved_draft(actor, project_id, source, name=name, **changes)
    if len(source.worksheets) < 2:  # With no other to choose, one that is empty or too long is refused at once.
        table_of(source, draft.read_recipe())
    Version.objects.filter(sheet=None, changed_at__lt=timezone.now() - KEEP_DRAFTS).only("pk").delete()
    draft.save()
    return draft


def revise(actor: Actor, version_id: UUID) -> Version:
    """A draft that starts as a copy of a version, as when its pilot disappoints."""
    version = _to_work_on(actor, version_id)
    if version.is_draft:
        return version
    return Version.objects.create(
        project=version.project, user=actor.user, name=version.name, table=version.table, recipe=version.recipe
    )


def reuse_current(actor: Actor, version_id: UUID) -> Version:
    """The batch's current version in place of a draft that is just the same, so that running it again continues it."""
    draft = _to_work_on(actor, version_id)
    current = sheet.current if (sheet := draft.namesake()) else None
    if not (draft.is_draft and current and (current.recipe, current.table) == (draft.recipe, draft.table)):
        return draft
    if rehearse(actor, current)[0].recipe_faults:
        return draft
    draft.delete()
    return current


@transaction.atomic
def update_draft(actor: Actor, version_id: UUID, *, name: str | None = None, **changes: Any) -> Version:
    """Each of `changes` replaces that field of the `Recipe`. One that does not suit the sheet shows in the preview."""
    draft = _locked_draft(actor, version_id)
    if name is not None:
        draft.name = _clean_name(name)
        draft.recipe = draft.recipe or _remembered(draft).as_json()
    draft.recipe = draft.read_recipe().but(**changes).as_json()
    draft.save(update_fields=["name", "recipe", "changed_at"])
    return draft


def skip_faulty_rows(actor: Actor, version_id: UUID) -> Version:
    draft = _to_work_on(actor, version_id)
    faulty = [planned.row.key for planned in rehearse(actor, draft)[0].rows if planned.faults]
    return update_draft(actor, version_id, skipped=[*draft.read_recipe().skipped, *faulty])


@transaction.atomic
def add_photos(actor: Actor, version_id: UUID, photos: Mapping[str, Asset]) -> Version:
    """Uploads, by the names they were dropped under. One takes the place of an earlier photo of the same name."""
    earlier = _locked_draft(actor, version_id).read_recipe().photos
    return update_draft(actor, version_id, photos=earlier | {name: asset.handle for name, asset in photos.items()})


@transaction.atomic
def discard_draft(actor: Actor, version_id: UUID) -> None:
    _locked_draft(actor, version_id).delete()


def rehearse(actor: Actor, version: Version, unsaved: Iterable[Asset] = ()) -> tuple[Plan, Comparison]:
    """What confirming would make, without prices. The version need not be saved."""
    project = project_to_bill(actor, version.project_id)
    sheet = version.namesake()
    plan = make_plan(actor, project, sheet, version.read_source(), version.read_recipe(), unsaved)
    comparison = compare(plan, sheet)
    is_current = not (version.is_draft or version.is_superseded)
    if is_current and any(row.change is Change.CHANGED for row in comparison.rows):
        # Running its rest would pay for those rows again, and put their results off its contact sheet.
        plan.recipe_faults.append(Fault(DRIFTED, setting="preset_id"))
    return plan, comparison


def preview(actor: Actor, version_id: UUID, *, pilot: Pilot = None) -> Preview:
    """Every row is shown. The faults, count and price are those of confirming with the same `pilot`."""
    version = _to_work_on(actor, version_id)
    plan, comparison = rehearse(actor, version)
    rows, sheet = _chosen(comparison, pilot), version.namesake()
    priced = items.price_new([job for row in rows for job in row.jobs])
    replaces = version.is_draft and not plan.recipe_faults
    return Preview(
        plan=plan,
        sheet=sheet,
        comparison=comparison,
        faults=_faults(plan, rows),
        to_make=len(priced),
        total_micros=total_micros(list(priced.values())),
        reserved_micros=sum(one.reserved_micros for one in priced.values()),
        elsewhere=items.made_elsewhere(version.project, sheet.batch if sheet else None, priced.keys()),
        to_cancel=items.unsent_besides(actor, sheet.batch, comparison.jobs).count() if sheet and replaces else 0,
        budget=tightest(actor, version.project_id),
        free_balance_micros=free_balance(actor),
    )


def confirm(actor: Actor, version_id: UUID, payment: items.Payment, *, pilot: Pilot = None) -> Version:
    """Reserve and run what the batch lacks, all or none. Returns the version, which now has its `sheet`.

    A new version also cancels the unsent jobs that it no longer asks for, or a corrected row would be paid for twice.
    """
    version = _to_work_on(actor, version_id)
    purpose = repr((str(version.uuid), sorted(pilot) if isinstance(pilot, Collection) else pilot))
    if version.sheet and items.was_paid(actor, version.sheet.batch, payment, purpose):
        return version
    plan, comparison = rehearse(actor, version)
    rows = _chosen(comparison, pilot)
    if faults := _faults(plan, rows):
        raise HasFaults(faults)
    if not rows:
        raise Invalid({"pilot": "Choose at least one row."})
    priced = items.price_new([job for row in rows for job in row.jobs])
    asked, cells = {job.identity for job in comparison.jobs}, list(cells_of(plan, comparison))

    with budgeting.reserving():
        # Two drafts of one new name have no batch to lock yet.
        Project.objects.select_for_update(no_key=True).get(pk=version.project_id)
        locked = Version.objects.select_for_update().defer("table").filter(pk=version.pk).first()
        if not locked or (locked.name, locked.recipe) != (version.name, version.recipe):
            raise Conflict("This draft was changed just now. Look at it again first.", code="draft_changed")
        sheet = locked.namesake() or _new_sheet(actor, locked)
        if locked.is_draft:
            _make_current(locked, sheet, plan)
            cancel_unsent(actor, items.unsent_besides(actor, sheet.batch, comparison.jobs))
        elif priced and sheet.current_id != locked.pk:
            raise Conflict(f"“{sheet}” has a newer version. Run that one.", code="version_superseded")
        made = items.run(actor, sheet.batch, priced, payment, purpose=purpose, asked=asked)
        if sheet.current_id == locked.pk:
            put_cells(locked, cells, made, is_new=version.is_draft)
    return locked


def _to_work_on(actor: Actor, version_id: UUID) -> Version:
    version = find_version(actor, version_id)
    project_to_bill(actor, version.project_id)
    return version


def _locked_draft(actor: Actor, version_id: UUID) -> Version:
    versions = Version.objects.visible_to(actor).select_for_update().defer("table")
    if not (draft := versions.filter(uuid=version_id).first()):
        raise NotFound("There is no such batch or draft.")
    project_to_bill(actor, draft.project_id)
    if not draft.is_draft:
        raise Conflict("This version has been run, so it stays as it is. Revise it instead.", code="version_was_run")
    return draft


def _clean_name(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))  # macOS writes a file's “é” as two characters.
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Invalid({"name": f"Give a name of 1 to {LONGEST_NAME} characters."})
    return name


def _remembered(draft: Version) -> Recipe:
    """The last version's recipe, but for where the table was in its file, which the new file may not share."""
    if not ((sheet := draft.namesake()) and sheet.current):
        return Recipe()
    recipe = sheet.current.read_recipe()
    if sheet.current.read_source().holds_the_same_as(draft.read_source()):
        return recipe
    present = dict(draft.read_source().worksheets)
    return recipe.but(header_row=None, worksheets=[name for name in recipe.worksheets if name in present])


def _chosen(comparison: Comparison, pilot: Pilot) -> list[ComparedRow]:
    if pilot is None:
        return comparison.rows
    if isinstance(pilot, int):
        return comparison.rows[: max(pilot, 0)]
    keys = set(pilot)
    return [row for row in comparison.rows if row.planned.row.key in keys]


def _faults(plan: Plan, rows: Sequence[ComparedRow]) -> list[Fault]:
    return [*plan.recipe_faults, *(fault for row in rows for fault in row.planned.faults)]


def _new_sheet(actor: Actor, draft: Version) -> Sheet:
    batch = Batch.objects.create(project_id=draft.project_id, user=actor.user, name=draft.name)
    return Sheet.objects.create(project_id=draft.project_id, name=draft.name, batch=batch)


def _make_current(draft: Version, sheet: Sheet, plan: Plan) -> None:
    draft.sheet, draft.name, draft.number = sheet, sheet.name, sheet.versions.count() + 1
    draft.save(update_fields=["sheet", "name", "number", "changed_at"])
    sheet.current, sheet.preselected = draft, sheet.preselected | plan.preselected
    sheet.save(update_fields=["current", "preselected"])
