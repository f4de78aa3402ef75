"""Drafts of named batches: send a sheet, set its recipe, preview it and confirm it. Only confirming spends."""

from typing import Annotated, Any, Self
from uuid import UUID

from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import BaseModel, Field, Strict

from jobs.actions.quote import MOST_JOBS
from jobs.models import Submission
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen, given
from sumeboard.api.paging import Page, Paging
from sumeboard.api.paying import TAKES_KEY, Capped, payment, started
from sumeboard.api.schemas import Body, Dollars, Id, Name, StrictId, dollars, example
from sumeboard.sheets.actions import versions
from sumeboard.sheets.models import Version
from sumeboard.sheets.planning import Fault
from sumeboard.sheets.planning.previews import Change, ComparedRow, Preview
from sumeboard.sheets.reading import Source, read_file, read_pasted
from sumeboard.sheets.reading.cells import filled_lines
from sumeboard.sheets.reading.headers import MOST_COLUMNS
from sumeboard.sheets.recipe import Recipe
from sumeboard.web.problems import Invalid

router = Router(tags=["Sheets"])

MOST_FAULTS = 100

A_RECIPE = {"template": "{product} on {colour} linen", "models": ["aurora-2"]}
A_DRAFT = example(name="Spring", rows=[{"product": "mug", "colour": "sage"}], recipe=A_RECIPE)

RowCount = Annotated[int, Field(ge=1, le=MOST_JOBS)]


class DraftChanges(Body, json_schema_extra=example(recipe=A_RECIPE)):
    name: Name | None = Field(None, description="The name of an earlier batch makes this its next version.")
    recipe: Recipe = Field(Recipe(), description="Each field that is given replaces that of the draft's recipe.")

    def changes(self) -> dict[str, Any]:
        return {name: getattr(self.recipe, name) for name in self.recipe.model_fields_set}


class NewDraft(DraftChanges, json_schema_extra=A_DRAFT):
    project: StrictId | None = Field(None, description="Optional if you can generate in exactly one.")
    text: str | None = Field(None, description="One prompt to a line, or delimited cells with their header.")
    rows: list[dict[Name, str]] | None = Field(None, min_length=1, max_length=MOST_JOBS, fail_fast=True)

    def source(self) -> Source:
        if self.text is not None and self.rows is None:
            return read_pasted(self.text)
        if self.rows is None or self.text is not None:
            raise Invalid({"rows": "Send either `rows` or `text`."})
        header = list(dict.fromkeys(column for row in self.rows for column in row))
        if len(header) > MOST_COLUMNS:
            raise Invalid({"rows": f"Send at most {MOST_COLUMNS} columns."})
        lines = [header, *([row.get(column, "") for column in header] for row in self.rows)]
        return Source(worksheets=[("Rows", list(filled_lines(enumerate(lines, start=1))))])

    def changes(self) -> dict[str, Any]:
        return ({"header_row": 1} if self.rows else {}) | super().changes()


class FileDetails(Schema):
    project: Id | None = None
    name: Name | None = Field(None, description="By default, the file's.")


class Confirmation(Capped, json_schema_extra=example(pilot=3, max_usd="0.50")):
    pilot: Annotated[RowCount, Strict()] | list[str] | None = Field(
        None, description="Run only this many of the first rows, or only the rows with these keys."
    )


class PilotQuery(Schema):
    pilot: RowCount | None = Field(None, description="Price only this many of the first rows.")
    pilot_row: list[str] = Field([], description="Or only these: give each row's key.")


class VersionFilter(WhoAndWhen):
    draft: bool | None = None
    batch: UUID | None = None


class VersionOut(BaseModel, title="Sheet version"):
    id: UUID
    name: str
    project: int
    number: int | None = Field(description="Null while it is a draft.")
    batch: UUID | None = Field(description="For `GET /batches/{id}`, once it has been confirmed.")
    recipe: Recipe

    @classmethod
    def of(cls, version: Version) -> Self:
        return cls(
            id=version.uuid,
            name=version.name,
            project=version.project_id,
            number=version.number,
            batch=version.sheet.batch.uuid if version.sheet else None,
            recipe=version.read_recipe(),
        )


class FaultOut(BaseModel):
    message: str
    row: str | None = Field(description="The row's `key`, unless the fault is in the recipe.")
    column: str | None
    setting: str | None = Field(description="The field of the recipe that is at fault.")

    @classmethod
    def of(cls, fault: Fault) -> Self:
        row = fault.row.key if fault.row else None
        return cls(message=str(fault), row=row, column=fault.column or None, setting=fault.setting or None)


class RowOut(BaseModel):
    key: str = Field(description="What the recipe's `fixes` and `skipped` call it.")
    name: str
    prompt: str
    change: Change | None = Field(description="Null while it has a fault.")
    faults: list[FaultOut]

    @classmethod
    def of(cls, row: ComparedRow) -> Self:
        planned, faults = row.planned, [FaultOut.of(fault) for fault in row.planned.faults]
        return cls(key=planned.row.key, name=planned.name, prompt=planned.prompt, change=row.change, faults=faults)


class PreviewOut(Page[RowOut], title="Sheet preview"):
    """`items` is a page of its rows. The rest is about them all."""

    jobs_to_make: int
    total_usd: Dollars | None = Field(description="Their price, or null if Sume gave none.")
    jobs_to_cancel: int = Field(description="Unsent jobs of the version before, which confirming this one cancels.")
    over_budget: bool
    over_balance: bool
    fault_count: int = Field(description="It can be confirmed only at 0.")
    faults: list[FaultOut] = Field(description=f"The first {MOST_FAULTS}.")
    columns: dict[str, str | None] = Field(description="Each of the sheet's, with the field that it fills.")
    identity: str | None
    worksheets: list[str] = Field(description="Those that the rows come from.")
    counts: dict[str, int] = Field(description="Rows that are new, changed, unchanged and removed.")
    identical_rows: list[list[str]]
    made_elsewhere: dict[str, int] = Field(description="By id, how many of the jobs another batch has already made.")
    missing_photos: list[str]
    spare_photos: list[str]
    row_count: int

    @classmethod
    def of(cls, preview: Preview, paging: Paging) -> Self:
        plan, comparison = preview.plan, preview.comparison
        rows, cursor = paging.cut_list(comparison.rows)
        return cls(
            jobs_to_make=preview.to_make,
            total_usd=dollars(preview.total_micros),
            jobs_to_cancel=preview.to_cancel,
            over_budget=preview.over_budget,
            over_balance=preview.over_balance,
            fault_count=len(preview.faults),
            faults=[FaultOut.of(fault) for fault in preview.faults[:MOST_FAULTS]],
            columns={column: plan.columns.get(column) for column in (plan.table.columns if plan.table else ())},
            identity=plan.identity or None,
            worksheets=list(plan.table.worksheets if plan.table else ()),
            counts=comparison.counts,
            identical_rows=[[row.name for row in group] for group in comparison.identical],
            made_elsewhere={str(batch.uuid): count for batch, count in preview.elsewhere.items()},
            missing_photos=[row.name for row in plan.missing_photos],
            spare_photos=plan.spare_photos,
            row_count=len(comparison.rows),
            items=[RowOut.of(row) for row in rows],
            next_cursor=cursor,
        )


MADE, FOUND = {201: VersionOut, **REFUSALS}, {200: VersionOut, **REFUSALS}


@router.get("/sheets", response={200: Page[VersionOut], **REFUSALS}, summary="List drafts and versions, newest first")
def list_versions(request: ApiRequest, filters: Query[VersionFilter], paging: Query[Paging]) -> Page[VersionOut]:
    seen = Version.objects.visible_to(request.auth).select_related("sheet__batch").defer("table")
    own = given(sheet__isnull=filters.draft, sheet__batch__uuid=filters.batch)
    found, cursor = paging.cut(seen.filter(filters.condition(), own))
    return Page(items=[VersionOut.of(each) for each in found], next_cursor=cursor)


@router.post("/sheets", response=MADE, summary="Start a draft from rows or text")
def start_draft(request: ApiRequest, body: NewDraft) -> Status[VersionOut]:
    draft = versions.start_draft(request.auth, body.project, body.source(), name=body.name or "", **body.changes())
    return Status(201, VersionOut.of(draft))


@router.post("/sheets/upload", response=MADE, summary="Start a draft from a CSV, TSV, XLSX, XLS or ODS file")
def upload_draft(request: ApiRequest, file: File[UploadedFile], details: Form[FileDetails]) -> Status[VersionOut]:
    source = read_file(file.name or "", file.open())
    return Status(
        201, VersionOut.of(versions.start_draft(request.auth, details.project, source, name=details.name or ""))
    )


@router.get("/sheets/{uuid:id}", response=FOUND, summary="Get a draft or version")
def get_version(request: ApiRequest, id: UUID) -> VersionOut:
    return VersionOut.of(versions.find_version(request.auth, id))


@router.patch("/sheets/{uuid:id}", response=FOUND, summary="Change a draft's name or recipe")
def update_draft(request: ApiRequest, id: UUID, body: DraftChanges) -> VersionOut:
    return VersionOut.of(versions.update_draft(request.auth, id, name=body.name, **body.changes()))


@router.delete("/sheets/{uuid:id}", response={204: None, **REFUSALS}, summary="Discard a draft")
def discard_draft(request: ApiRequest, id: UUID) -> Status[None]:
    versions.discard_draft(request.auth, id)
    return Status(204, None)


@router.get("/sheets/{uuid:id}/preview", response={200: PreviewOut, **REFUSALS}, summary="Preview prompts and price")
def preview_version(request: ApiRequest, id: UUID, query: Query[PilotQuery], paging: Query[Paging]) -> PreviewOut:
    return PreviewOut.of(versions.preview(request.auth, id, pilot=query.pilot_row or query.pilot), paging)


@router.post(
    "/sheets/{uuid:id}/confirm",
    response={202: VersionOut, **FOUND},
    summary="Run what the batch lacks",
    openapi_extra=TAKES_KEY,
)
def confirm_version(request: ApiRequest, id: UUID, body: Confirmation) -> Status[VersionOut]:
    """All of it is reserved, or none. After a pilot, confirm again with a new key to run the rest."""
    paid = payment(request, body)
    repeated = Submission.objects.filter(user=request.auth.user, key=paid.key).exists()
    return started(repeated, VersionOut.of(versions.confirm(request.auth, id, paid, pilot=body.pilot)))


@router.post("/sheets/{uuid:id}/revise", response=FOUND, summary="Copy a confirmed version as a new draft")
def revise_version(request: ApiRequest, id: UUID) -> VersionOut:
    return VersionOut.of(versions.revise(request.auth, id))
