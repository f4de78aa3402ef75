"""The calls that make jobs, and so spend money."""

from collections.abc import Sequence
from typing import Any, cast
from uuid import UUID

from ninja import Status
from pydantic import BaseModel, Field

from jobs.actions.create import Created, create_jobs, run_again
from jobs.actions.quote import MOST_JOBS, Order
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paying import TAKES_KEY, Capped, payment, started
from sumeboard.api.resources.jobs.routing import router
from sumeboard.api.schemas import AN_ORDER, Body, JobOut, Name, StrictId, example


class OrderIn(Body, json_schema_extra=example(**AN_ORDER)):
    model: Name
    input: dict[str, Any] = Field(description="Sume's own fields. `GET /models/{id}` has the schema of each model's.")

    def order(self) -> Order:
        return Order(self.model, self.input)


class Orders(Body, json_schema_extra=example(jobs=[AN_ORDER])):
    jobs: list[OrderIn] = Field(min_length=1, max_length=MOST_JOBS, fail_fast=True)


class Billing(Capped):
    project: StrictId | None = Field(None, description="Optional if you can generate in exactly one.")


class NewJob(Billing, OrderIn, json_schema_extra=example(**AN_ORDER, max_usd="0.25")):
    pass


class NewBatch(Billing, Orders, json_schema_extra=example(jobs=[AN_ORDER, AN_ORDER], max_usd="0.50")):
    pass


class BatchOut(BaseModel, title="Batch"):
    id: UUID
    jobs: list[JobOut]


NO_CAP = Capped(max_usd=None)
JOB_STARTED = {202: JobOut, 200: JobOut, **REFUSALS}
BATCH_STARTED = {202: BatchOut, 200: BatchOut, **REFUSALS}


@router.post("/jobs", response=JOB_STARTED, summary="Create a job", openapi_extra=TAKES_KEY)
def create_job(request: ApiRequest, body: NewJob) -> Status[JobOut]:
    """It answers at once. Then wait with `POST /jobs/wait`."""
    created = _create(request, [body], body, as_batch=False)
    return started(created.repeated, JobOut.of(created.jobs.get(), request))


@router.post(
    "/batches",
    response=BATCH_STARTED,
    summary="Create many jobs, all or none",
    tags=["Batches"],
    openapi_extra=TAKES_KEY,
)
def create_batch(request: ApiRequest, body: NewBatch) -> Status[BatchOut]:
    created = _create(request, body.jobs, body, as_batch=True)
    jobs = [JobOut.of(job, request) for job in created.jobs]
    return started(created.repeated, BatchOut(id=cast(UUID, jobs[0].batch), jobs=jobs))


@router.post("/jobs/{uuid:id}/again", response=JOB_STARTED, summary="Run an ended job again", openapi_extra=TAKES_KEY)
def run_job_again(request: ApiRequest, id: UUID, body: Capped = NO_CAP) -> Status[JobOut]:
    """A new job with the same model and input, at today's price."""
    paid = payment(request, body)
    created = run_again(request.auth, id, key=paid.key, max_micros=paid.max_micros)
    return started(created.repeated, JobOut.of(created.jobs.get(), request))


def _create(request: ApiRequest, orders: Sequence[OrderIn], billing: Billing, *, as_batch: bool) -> Created:
    paid = payment(request, billing)
    return create_jobs(
        request.auth,
        [each.order() for each in orders],
        key=paid.key,
        project_id=billing.project,
        max_micros=paid.max_micros,
        as_batch=as_batch,
    )
