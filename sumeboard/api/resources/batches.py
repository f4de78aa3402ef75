"""Following, steering and delivering batches. `POST /batches`, which makes one, is with the jobs."""

from datetime import datetime
from itertools import islice
from typing import Annotated, Self
from uuid import UUID

from django.http import HttpResponse
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, Field

from jobs import money
from jobs.actions import batches as control
from jobs.models import Asset, Batch
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen
from sumeboard.api.openapi import sends
from sumeboard.api.paging import Page, Paging
from sumeboard.api.paying import TAKES_KEY, Capped, payment, started
from sumeboard.api.resources.jobs.creating import BATCH_STARTED, BatchOut
from sumeboard.api.resources.jobs.routing import router as jobs_router
from sumeboard.api.schemas import AN_ID, Body, Dollars, JobOut, Name, Output, dollars, example
from sumeboard.library.conversion import Format
from sumeboard.sheets.actions import delivery, redo, running
from sumeboard.sheets.places import Place
from sumeboard.sheets.progress import Progress, causes_of_failure, progress_of

router = Router(tags=["Batches"])

Number = Annotated[int, Field(ge=1, lt=2**31)]
# More than a row can have, so that a cell's row and column make one number for a cursor.
COLUMNS = 1_000_000


class BatchProgress(BaseModel):
    id: UUID
    name: str
    project: int
    user: str
    created_at: datetime
    state: str = Field(description="running, paused, held, partial (some cells were never run) or finished.")
    cells: int
    not_run: int
    counts: dict[str, int] = Field(description="Cells, by the status of their latest job.")
    spent_usd: Dollars = Field(description="In every version and redo.")
    reserved_usd: Dollars

    @classmethod
    def of(cls, batch: Batch, progress: Progress, **more: object) -> Self:
        return cls(
            id=batch.uuid,
            name=batch.name,
            project=batch.project_id,
            user=batch.user.username,
            created_at=batch.created_at,
            state=progress.state,
            cells=progress.total,
            not_run=progress.not_run,
            counts=progress.counts,
            spent_usd=money.as_decimal(progress.spent_micros),
            reserved_usd=money.as_decimal(progress.reserved_micros),
            **more,
        )


class Failure(BaseModel):
    code: str
    count: int
    message: str


class BatchDetail(BatchProgress):
    version: int | None = Field(description="Null for a batch that was not made from a sheet.")
    failures: list[Failure]


class CellTake(Output):
    verdict: Asset.Verdict | None


class CellOut(BaseModel, title="Cell"):
    row: int
    column: int
    row_name: str
    variant: str
    words: dict[str, str]
    job: JobOut | None = Field(description="Its latest job. Null if it has not been run.")
    takes: list[CellTake] = Field(description="That job's outputs, or the retouched upload that stands for them.")


class CellQuery(Schema):
    version: Number | None = Field(None, description="By default, the current one.")


class Redoing(Capped, json_schema_extra=example(prompt="{prompt}, in warmer light", max_usd="2.50")):
    prompt: str = Field("", max_length=20_000, description="May use a cell's words, and `{prompt}` for its last one.")
    model: Name | None = None


class Retrying(Redoing):
    cause: Name | None = Field(None, description="Only failures with this `code`.")


class RedoQuery(Schema):
    which: redo.Which = Field(description="`failed` for a retry, `rejected` for a redo.")
    cause: Name | None = Field(None, description="Only failures with this `code`.")
    model: Name | None = None


class RedoQuote(BaseModel):
    jobs_to_make: int
    total_usd: Dollars | None = Field(description="Null if Sume gave no price.")
    left_out: list[str] = Field(description="Settings that the new model lacks, or has its own default for.")


class Retouch(Body, json_schema_extra=example(job=AN_ID, upload=AN_ID)):
    job: UUID = Field(description="The cell's latest job.")
    upload: UUID | None = Field(description="An upload that is a `version_of` its result. Null for the result itself.")


class DeliveryQuery(CellQuery):
    pattern: str | None = Field(None, examples=["{sku}_{ratio}"])
    format: Format | None = Field(None, description="For every ratio that `ratio` gives no format.")
    ratio: list[Annotated[str, Field(pattern=r"^[^,]*,(png|jpeg)?,[^,]*$")]] = Field(
        [], description="Once for each ratio to convert: ratio, format and pixels.", examples=[["4:5,jpeg,1080x1350"]]
    )


class Picked(BaseModel):
    picked: int


DETAIL = {200: BatchDetail, **REFUSALS}


@jobs_router.get("/batches", response={200: Page[BatchProgress], **REFUSALS}, summary="List batches", tags=["Batches"])
def list_batches(request: ApiRequest, filters: Query[WhoAndWhen], paging: Query[Paging]) -> Page[BatchProgress]:
    batches = Batch.objects.visible_to(request.auth).select_related("user")
    found, cursor = paging.cut(batches.filter(filters.condition()))
    progress = progress_of(found)
    return Page(items=[BatchProgress.of(batch, progress[batch.pk]) for batch in found], next_cursor=cursor)


@router.get("/batches/{uuid:id}", response=DETAIL, summary="Get a batch's progress")
def get_batch(request: ApiRequest, id: UUID) -> BatchDetail:
    places = running.find_places(request.auth, id)
    failures = [Failure(code=one.code, count=one.count, message=one.explanation) for one in causes_of_failure(places)]
    progress = progress_of([places.batch])[places.batch.pk]
    return BatchDetail.of(places.batch, progress, version=places.version and places.version.number, failures=failures)


@router.get("/batches/{uuid:id}/cells", response={200: Page[CellOut], **REFUSALS}, summary="List a batch's cells")
def list_cells(request: ApiRequest, id: UUID, query: Query[CellQuery], paging: Query[Paging]) -> Page[CellOut]:
    """By row, and then by column."""
    places, start = running.find_places(request.auth, id, query.version), divmod(paging.position, COLUMNS)
    rows = [row for row in places.rows() if row >= start[0]]
    # Rows can be short, so as many are read at a time as should fill the page.
    size = places.rows_holding(paging.limit) + 2
    read = (place for first in range(0, len(rows), size) for place in places.in_rows(rows[first : first + size]))
    found = list(islice((place for place in read if (place.row, place.column) >= start), paging.limit + 1))
    cursor = str(found[-1].row * COLUMNS + found[-1].column) if len(found) > paging.limit else None
    return Page(items=[_cell(place, request) for place in found[: paging.limit]], next_cursor=cursor)


@router.post("/batches/{uuid:id}/pause", response=DETAIL, summary="Pause what has not started")
def pause_batch(request: ApiRequest, id: UUID) -> BatchDetail:
    control.pause_batch(request.auth, id)
    return get_batch(request, id)


@router.post("/batches/{uuid:id}/resume", response=DETAIL, summary="Resume a batch")
def resume_batch(request: ApiRequest, id: UUID) -> BatchDetail:
    control.resume_batch(request.auth, id)
    return get_batch(request, id)


@router.post("/batches/{uuid:id}/cancel", response=DETAIL, summary="Cancel what has not started")
def cancel_batch(request: ApiRequest, id: UUID) -> BatchDetail:
    control.cancel_batch(request.auth, id)
    return get_batch(request, id)


@router.post("/batches/{uuid:id}/pick", response={200: Picked, **REFUSALS}, summary="Pick all not rejected")
def pick_batch(request: ApiRequest, id: UUID) -> Picked:
    return Picked(picked=running.pick_all_not_rejected(request.auth, id))


@router.post("/batches/{uuid:id}/retouch", response={204: None, **REFUSALS}, summary="Make an upload a cell's take")
def retouch_cell(request: ApiRequest, id: UUID, body: Retouch) -> Status[None]:
    running.choose_take(request.auth, id, body.job, body.upload)
    return Status(204, None)


@router.get("/batches/{uuid:id}/quote", response={200: RedoQuote, **REFUSALS}, summary="Price a retry or a redo")
def quote_redo(request: ApiRequest, id: UUID, query: Query[RedoQuery]) -> RedoQuote:
    wanted = redo.Redo(query.which, cause=query.cause or "", model=query.model or "")
    offer = redo.offer(request.auth, running.find_places(request.auth, id), wanted)
    return RedoQuote(jobs_to_make=len(offer.orders), total_usd=dollars(offer.micros), left_out=offer.left_out)


@router.post("/batches/{uuid:id}/retry", response=BATCH_STARTED, summary="Retry failed cells", openapi_extra=TAKES_KEY)
def retry_batch(request: ApiRequest, id: UUID, body: Retrying) -> Status[BatchOut]:
    return _again(request, id, redo.Which.FAILED, body, body.cause or "")


@router.post("/batches/{uuid:id}/redo", response=BATCH_STARTED, summary="Redo rejected cells", openapi_extra=TAKES_KEY)
def redo_batch(request: ApiRequest, id: UUID, body: Redoing) -> Status[BatchOut]:
    return _again(request, id, redo.Which.REJECTED, body, "")


@router.get(
    "/batches/{uuid:id}/delivery",
    response={200: None, **REFUSALS},
    summary="Download a ZIP of the picks",
    openapi_extra=sends("application/zip"),
)
def deliver_batch(request: ApiRequest, id: UUID, query: Query[DeliveryQuery]) -> HttpResponse:
    places = running.find_places(request.auth, id, query.version)
    by_ratio = {
        ratio: delivery.Rendition(Format(format) if format else query.format, delivery.read_size(size, field="ratio"))
        for ratio, format, size in (one.split(",") for one in query.ratio)
    }
    pattern = query.pattern or delivery.usual_pattern(places.ratios())
    wanted = delivery.Delivery(pattern, by_ratio, delivery.Rendition(query.format))
    return delivery.deliver(places, wanted).response(request)


def _again(request: ApiRequest, id: UUID, which: redo.Which, body: Redoing, cause: str) -> Status[BatchOut]:
    created = redo.run(request.auth, id, redo.Redo(which, cause, body.prompt, body.model or ""), payment(request, body))
    return started(created.repeated, BatchOut(id=id, jobs=[JobOut.of(job, request) for job in created.jobs]))


def _cell(place: Place, request: ApiRequest) -> CellOut:
    return CellOut(
        row=place.row,
        column=place.column,
        row_name=place.row_name,
        variant=place.variant,
        words=place.words,
        job=JobOut.of(place.job, request) if place.job else None,
        takes=[
            CellTake.model_validate(dict(Output.of(take, request), verdict=take.verdict or None))
            for take in place.takes
        ],
    )
