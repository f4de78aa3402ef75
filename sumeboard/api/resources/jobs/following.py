"""Reading jobs, and acting on those that exist."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from ninja import Query
from pydantic import BaseModel, Field

from jobs.actions.access import find_job
from jobs.actions.cancel import cancel, cancel_unsent
from jobs.actions.recheck import recheck
from jobs.actions.resume import resume
from jobs.actions.timeline import timeline
from jobs.models import Job, Status
from jobs.models.narrowing import ids_around
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen, given
from sumeboard.api.paging import Page, Paging
from sumeboard.api.resources.jobs.routing import router
from sumeboard.api.schemas import AN_ID, Body, Changed, JobOut, Name, StrictId, example
from sumeboard.spend.actions import moves


class ChargeConsent(Body, json_schema_extra=example(accept_charge=False)):
    accept_charge: bool = Field(
        default=False,
        strict=True,
        description="For a manager who abandons or resends a job that Sume may have charged for.",
    )


class JobFilter(WhoAndWhen):
    status: list[Status] = []
    model: Name | None = None
    kind: Literal["image", "video"] | None = None
    batch: UUID | None = None


class EventOut(BaseModel, title="Event"):
    at: datetime
    source: Literal["Sumeboard", "Sume"]
    message: str
    by: str | None = Field(description="The name of the person who caused it.")


class Move(Body, json_schema_extra=example(ids=[AN_ID], project=2, reason="Made in the wrong project")):
    ids: list[UUID] = Field(min_length=1, max_length=moves.MOST_JOBS, description="All are moved, or none.")
    project: StrictId
    reason: str = Field(min_length=1, max_length=moves.LONGEST_REASON, description="Both projects' managers see it.")


NO_CONSENT = ChargeConsent()
A_JOB = {200: JobOut, **REFUSALS}


@router.get("/jobs", response={200: Page[JobOut], **REFUSALS}, summary="List jobs, newest first")
def list_jobs(request: ApiRequest, filters: Query[JobFilter], paging: Query[Paging]) -> Page[JobOut]:
    own = given(status__in=filters.status, model=filters.model, kind=filters.kind, batch__uuid=filters.batch)
    near = ids_around(Job, filters.since, filters.until)
    found = Job.objects.visible_to(request.auth).filter(filters.condition(), own, near)
    jobs, cursor = paging.cut(found, load=Job.objects.for_display())
    return Page[JobOut](items=[JobOut.of(job, request) for job in jobs], next_cursor=cursor)


@router.get("/jobs/{uuid:id}", response=A_JOB, summary="Get a job")
def get_job(request: ApiRequest, id: UUID) -> JobOut:
    return JobOut.of(find_job(request.auth, id), request)


@router.get("/jobs/{uuid:id}/events", response={200: Page[EventOut], **REFUSALS}, summary="List a job's events")
def list_events(request: ApiRequest, id: UUID, paging: Query[Paging], ask_sume: bool = False) -> Page[EventOut]:
    """Oldest first. With `ask_sume`, Sume's own events are among them if it answers."""
    entries, cursor = paging.cut_list(timeline(request.auth, find_job(request.auth, id), ask_sume=ask_sume))
    events = [EventOut.model_validate(vars(entry) | {"by": entry.by or None}) for entry in entries]
    return Page(items=events, next_cursor=cursor)


@router.post("/jobs/{uuid:id}/recheck", response=A_JOB, summary="Check a job's status at Sume")
def recheck_job(request: ApiRequest, id: UUID) -> JobOut:
    """Reads Sume at once. It is free, and never submits."""
    return JobOut.of(recheck(request.auth, id).job, request)


@router.post("/jobs/{uuid:id}/cancel", response=A_JOB, summary="Cancel a job")
def cancel_job(request: ApiRequest, id: UUID, body: ChargeConsent = NO_CONSENT) -> JobOut:
    """409 when it is too late: the job is then followed to its end, and charged."""
    return JobOut.of(cancel(request.auth, id, accept_charge=body.accept_charge).job, request)


@router.post("/jobs/{uuid:id}/resume", response=A_JOB, summary="Resume a held job")
def resume_job(request: ApiRequest, id: UUID, body: ChargeConsent = NO_CONSENT) -> JobOut:
    """Also lifts the pause on all sending."""
    return JobOut.of(resume(request.auth, id, accept_charge=body.accept_charge).job, request)


@router.post("/jobs/cancel-unsent", response={200: Changed, **REFUSALS}, summary="Cancel all that Sume has not got")
def cancel_unsent_jobs(request: ApiRequest) -> Changed:
    """Your own jobs, and everyone's in the projects that you manage. It costs nothing."""
    return Changed(count=cancel_unsent(request.auth))


@router.post("/jobs/move", response={200: Changed, **REFUSALS}, summary="Move jobs to another project")
def move_jobs(request: ApiRequest, body: Move) -> Changed:
    """With their files and their cost. For a manager of both projects."""
    return Changed(count=moves.move_jobs(request.auth, body.ids, body.project, body.reason))
