"""Following, steering and delivering batches. `POST /batches`, which makes one, is with the jobs."""

from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from django.http import HttpResponse
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, ConfigDict, Field

from jobs import money
from jobs.actions import batches as control
from jobs.actions.quote import MOST_JOBS
from jobs.models import Batch
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.resources.jobs.creating import KEY_HEADER, TAKES_KEY, BatchOut, Limit
from sumeboard.api.resources.jobs.routing import router as jobs_router
from sumeboard.api.schemas import Body, Dollars, Id, JobOut, Name, Output
from sumeboard.library.conversion import Format
from sumeboard.sheets.actions import delivery, redo, running
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.places import Place
from sumeboard.sheets.progress import Progress, causes_of_failure, progress_of

router = Router(tags=["Batches"])

Number = Annotated[int, Field(ge=1, lt=2**31)]
CELLS_PER_PAGE = 200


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


class Take(Output):
    verdict: str | None


class CellOut(BaseModel):
    model_config = ConfigDict(title="Cell")

    row: int
    column: int
    row_name: str
    variant: str
    words: dict[str, str]
    job: JobOut | None = Field(description="Its latest job. Null if it has not been run.")
    takes: list[Take] = Field(description="That job's outputs, or the retouched upload that stands for them.")


class BatchQuery(Paging):
    project: Id | None = None


class CellQuery(Schema):
    version: Number | None = None
    cursor: int = Field(0, ge=0, le=MOST_JOBS, description="The `next_cursor` of the page before.")


class Again(Body):
    prompt: str = Field("", max_length=20_000, description="May use a cell's words, and `{prompt}` for its last one.")
    model: Name | None = None
    max_usd: Limit | None = Field(None, description="Refuse if the total price is higher, or unknown.")


class Retry(Again):
    cause: Name | None = Field(None, description="Only failures with this `code`.")


class DeliveryQuery(Schema):
    version: Number | None = None
    pattern: str | None = Field(None, examples=["{sku}_{ratio}"])
    format: Format | None = Field(None, description="For every ratio that `ratio` gives no format.")
    ratio: list[Annotated[str, Field(pattern=r"^[^,]*,(png|jpeg)?,[^,]*$")]] = Field(
        [], description="Once for each ratio to convert: ratio, format and pixels.", examples=[["4:5,jpeg,1080x1350"]]
    )


class Picked(BaseModel):
    picked: int


DETAIL = {200: BatchDetail, **REFUSALS}
STARTED = {202: BatchOut, 200: BatchOut, **REFUSALS}


@jobs_router.get("/batches", response={200: Page[BatchProgress], **REFUSALS}, summary="List batches", tags=["Batches"])
def list_batches(request: ApiRequest, query: Query[BatchQuery]) -> Page[BatchProgress]:
    batches = Batch.objects.visible_to(request.auth).select_related("user")
    found, cursor = query.cut(batches.filter(project=query.project) if query.project else batches)
    progress = progress_of(found)
    return Page(items=[BatchProgress.of(batch, progress[batch.pk]) for batch in found], next_cursor=cursor)


@router.get("/batches/{uuid:id}", response=DETAIL, summary="Get a batch's progress")
def get_batch(request: ApiRequest, id: UUID) -> BatchDetail:
    places = running.find_places(request.auth, id)
    failures = [Failure(code=one.code, count=one.count, message=one.explanation) for one in causes_of_failure(places)]
    progress = progress_of([places.batch])[places.batch.pk]
    return BatchDetail.of(places.batch, progress, version=places.version and places.version.number, failures=failures)


@router.get("/batches/{uuid:id}/cells", response={200: Page[CellOut], **REFUSALS}, summary="List a batch's cells")
def list_cells(request: ApiRequest, id: UUID, query: Query[CellQuery]) -> Page[CellOut]:
    """In order, and in whole rows."""
    places = running.find_places(request.auth, id, query.version)
    rows, size = [row for row in places.rows() if row >= query.cursor], places.rows_holding(CELLS_PER_PAGE)
    cells = [_cell(place, request) for place in places.in_rows(rows[:size])]
    return Page(items=cells, next_cursor=str(rows[size]) if rows[size:] else None)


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


@router.post("/batches/{uuid:id}/retry", response=STARTED, summary="Retry failed cells", openapi_extra=TAKES_KEY)
def retry_batch(request: ApiRequest, id: UUID, body: Retry) -> Status[BatchOut]:
    return _again(request, id, redo.Which.FAILED, body, body.cause or "")


@router.post("/batches/{uuid:id}/redo", response=STARTED, summary="Redo rejected cells", openapi_extra=TAKES_KEY)
def redo_batch(request: ApiRequest, id: UUID, body: Again) -> Status[BatchOut]:
    return _again(request, id, redo.Which.REJECTED, body, "")


@router.get("/batches/{uuid:id}/delivery", response={200: None, **REFUSALS}, summary="Get a ZIP of the picks")
def deliver_batch(request: ApiRequest, id: UUID, query: Query[DeliveryQuery]) -> HttpResponse:
    places = running.find_places(request.auth, id, query.version)
    by_ratio = {
        ratio: delivery.Rendition(Format(format) if format else query.format, delivery.read_size(size, field="ratio"))
        for ratio, format, size in (one.split(",") for one in query.ratio)
    }
    pattern = query.pattern or delivery.usual_pattern(places.ratios())
    wanted = delivery.Delivery(pattern, by_ratio, delivery.Rendition(query.format))
    return delivery.deliver(places, wanted).response(request)


def _again(request: ApiRequest, id: UUID, which: redo.Which, body: Again, cause: str) -> Status[BatchOut]:
    limit = None if body.max_usd is None else money.to_micros(body.max_usd)
    payment = Payment(request.headers.get(KEY_HEADER, ""), limit)
    created = redo.run(request.auth, id, redo.Redo(which, cause, body.prompt, body.model or ""), payment)
    jobs = [JobOut.of(job, request) for job in created.jobs]
    return Status(200 if created.repeated else 202, BatchOut(id=id, jobs=jobs))


def _cell(place: Place, request: ApiRequest) -> CellOut:
    return CellOut(
        row=place.row,
        column=place.column,
        row_name=place.row_name,
        variant=place.variant,
        words=place.words,
        job=JobOut.of(place.job, request) if place.job else None,
        takes=[Take(**dict(Output.of(take, request)), verdict=take.verdict or None) for take in place.takes],
    )
