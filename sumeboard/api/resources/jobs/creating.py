"""The two calls that spend money."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, cast
from uuid import UUID

from ninja import Status
from pydantic import BaseModel, ConfigDict, Field, Strict

from jobs import money
from jobs.actions.create import LONGEST_KEY, Created, create_jobs
from jobs.actions.quote import MOST_JOBS, Order
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.resources.jobs.routing import router
from sumeboard.api.schemas import Body, Id, JobOut, Name

KEY_HEADER = "Idempotency-Key"
# Described here and judged by the action, so that a missing key gets the action's own refusal.
TAKES_KEY = {
    "parameters": [
        {
            "name": KEY_HEADER,
            "in": "header",
            "required": True,
            "description": "Of your choosing. The same key and body again get 200 and the original, and no new charge.",
            "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
        }
    ]
}
EXAMPLE = {"model": "aurora-2", "input": {"prompt": "Two kites over the sea"}}

Limit = Annotated[Decimal, Field(ge=0, le=1_000_000_000, decimal_places=6)]


class OrderIn(Body):
    model: Name
    input: dict[str, Any] = Field(description="Sume's own fields. `GET /models` lists those that each model takes.")


class Billing(Body):
    project: Annotated[Id, Strict()] | None = Field(None, description="Optional if you can generate in exactly one.")
    max_usd: Limit | None = Field(None, description="Refuse if the total price is higher, or unknown.")


class NewJob(Billing, OrderIn):
    model_config = ConfigDict(json_schema_extra={"examples": [{**EXAMPLE, "max_usd": "0.25"}]})  # type: ignore[dict-item]


class NewBatch(Billing):
    jobs: list[OrderIn] = Field(min_length=1, max_length=MOST_JOBS, fail_fast=True)


class BatchOut(BaseModel):
    model_config = ConfigDict(title="Batch")

    id: UUID
    jobs: list[JobOut]


@router.post("/jobs", response={202: JobOut, 200: JobOut, **REFUSALS}, summary="Create a job", openapi_extra=TAKES_KEY)
def create_job(request: ApiRequest, body: NewJob) -> Status[JobOut]:
    created = _create(request, [body], body, as_batch=False)
    return Status(_status(created), JobOut.of(created.jobs.get(), request))


@router.post(
    "/batches",
    response={202: BatchOut, 200: BatchOut, **REFUSALS},
    summary="Create many jobs, all or none",
    openapi_extra=TAKES_KEY,
)
def create_batch(request: ApiRequest, body: NewBatch) -> Status[BatchOut]:
    created = _create(request, body.jobs, body, as_batch=True)
    jobs = [JobOut.of(job, request) for job in created.jobs]
    return Status(_status(created), BatchOut(id=cast(UUID, jobs[0].batch), jobs=jobs))


def _create(request: ApiRequest, orders: Sequence[OrderIn], billing: Billing, *, as_batch: bool) -> Created:
    return create_jobs(
        request.auth,
        [Order(order.model, order.input) for order in orders],
        key=request.headers.get(KEY_HEADER, ""),
        project_id=billing.project,
        max_micros=None if billing.max_usd is None else money.to_micros(billing.max_usd),
        as_batch=as_batch,
    )


def _status(created: Created) -> int:
    return 200 if created.repeated else 202
