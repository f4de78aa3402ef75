"""The shapes that more than one resource uses. Money is a decimal string of dollars."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Self
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, Strict, WithJsonSchema

from jobs import money, wording
from jobs.models import Asset, Job, Status
from sumeboard.web.links import shareable

Dollars = Annotated[
    Decimal,
    PlainSerializer(lambda amount: f"{amount:f}"),
    WithJsonSchema({"type": "string", "pattern": r"^-?[0-9]+\.[0-9]{2,6}$", "examples": ["0.06"]}),
]
# Bounded, because a number past the column's range would be the database's error instead of ours.
Id = Annotated[int, Field(ge=1, lt=2**53)]
# In a body, where `true` and `"1"` are not ids.
StrictId = Annotated[Id, Strict()]
Name = Annotated[str, Field(min_length=1, max_length=200)]


AN_ID = "0b6f1c1e-5d0a-4c53-9a55-3f7d2f8e6c41"


def example(**members: Any) -> dict[str, Any]:
    """For a schema's `json_schema_extra`."""
    return {"examples": [members]}


def dollars(micros: int | None) -> Decimal | None:
    return None if micros is None else money.as_decimal(micros)


class Body(BaseModel):
    """A misspelt `max_usd` must not be ignored, so a request's body takes no unknown field."""

    model_config = ConfigDict(extra="forbid")


class Changed(BaseModel):
    count: int


class Output(BaseModel):
    id: UUID
    url: str = Field(description="Works with the same token, and honours `Range`.")
    handle: str = Field(description="Put it in a job's `input`, wherever Sume takes a URL.")
    content_type: str
    archived: bool = Field(description="Whether Sumeboard has its own copy yet.")
    removed: bool = Field(description="Whether it was deleted when the trash was emptied.")
    size_bytes: int | None
    sha256: str | None
    width: int | None
    height: int | None

    @classmethod
    def of(cls, asset: Asset, request: HttpRequest) -> Self:
        return cls(
            id=asset.uuid,
            url=shareable(request, reverse("api:file", args=[asset.uuid])),
            handle=asset.handle,
            content_type=asset.content_type,
            archived=asset.archived,
            removed=asset.purged_at is not None,
            size_bytes=asset.size,
            sha256=asset.sha256 or None,
            width=asset.width,
            height=asset.height,
        )


class JobError(BaseModel):
    code: str
    message: str


AN_ORDER = {"model": "aurora-2", "input": {"prompt": "Two kites over the sea"}}
A_WAITING_JOB = example(
    id=AN_ID,
    status="waiting",
    terminal=False,
    canceling=False,
    **AN_ORDER,
    project=1,
    batch=None,
    user="designer",
    sume_job_id=None,
    quote_usd="0.06",
    cost_usd=None,
    error=None,
    next_poll_after_seconds=2,
    outputs=[],
    created_at="2027-01-04T09:30:00Z",
    ended_at=None,
)


class JobOut(BaseModel, title="Job", json_schema_extra=A_WAITING_JOB):
    id: UUID
    status: Status
    terminal: bool
    canceling: bool = Field(description="A cancel was asked for, and its outcome is not yet known.")
    model: str
    input: dict[str, Any]
    project: int
    batch: UUID | None
    user: str
    sume_job_id: str | None
    quote_usd: Dollars | None = Field(description="Sume's estimate. Null if it gave none.")
    cost_usd: Dollars | None = Field(description="What Sume charged. Null until that is final.")
    error: JobError | None
    next_poll_after_seconds: int | None = Field(description="Null when nothing more will change.")
    outputs: list[Output]
    created_at: datetime
    ended_at: datetime | None

    @classmethod
    def of(cls, job: Job, request: HttpRequest) -> Self:
        """`job` comes from `for_display()`, or a list would cost queries for each."""
        return cls(
            id=job.uuid,
            status=Status(job.status),
            terminal=job.terminal,
            canceling=job.canceling,
            model=job.model_id,
            input=job.input,
            project=job.project_id,
            batch=job.batch.uuid if job.batch else None,
            user=job.user.username,
            sume_job_id=job.sume_job_id,
            quote_usd=dollars(job.quote_micros),
            cost_usd=dollars(job.cost_micros),
            error=JobError(code=job.error_code, message=wording.error_message(job)) if job.error_code else None,
            next_poll_after_seconds=_next_poll(job),
            outputs=[Output.of(asset, request) for asset in job.outputs],
            created_at=job.created_at,
            ended_at=job.ended_at,
        )


def _next_poll(job: Job) -> int | None:
    if job.cost_micros is not None and job.due_at is None and not any(asset.copy_due_at for asset in job.outputs):
        return None
    return 15 if job.status == Status.HELD else 2
