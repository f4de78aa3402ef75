"""Reading jobs, and acting on one that exists."""

from typing import Annotated, Literal
from uuid import UUID

from django.db.models import Q
from ninja import FilterLookup, FilterSchema, Query
from pydantic import AwareDatetime, Field

from jobs.actions.access import find_job
from jobs.actions.cancel import cancel
from jobs.actions.recheck import recheck
from jobs.actions.resume import resume
from jobs.models import Job, Status
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.resources.jobs.routing import router
from sumeboard.api.schemas import Body, Id, JobOut, Name


class Consent(Body):
    accept_charge: bool = Field(
        default=False,
        strict=True,
        description="For a manager who abandons or resends a job that Sume may have charged for.",
    )


NO_CONSENT = Consent()
A_JOB = {200: JobOut, **REFUSALS}


class JobFilter(FilterSchema):
    project: Id | None = None
    status: list[Status] = []
    model: Name | None = None
    kind: Literal["image", "video"] | None = None
    batch: Annotated[UUID | None, FilterLookup("batch__uuid")] = None
    user: Annotated[Name | None, FilterLookup("user__username")] = None
    created_after: Annotated[AwareDatetime | None, FilterLookup("created_at__gte")] = None
    created_before: Annotated[AwareDatetime | None, FilterLookup("created_at__lt")] = None

    def filter_status(self, statuses: list[Status]) -> Q:
        return Q(status__in=statuses) if statuses else Q()


@router.get("/jobs", response={200: Page[JobOut], **REFUSALS}, summary="List jobs, newest first")
def list_jobs(request: ApiRequest, filters: Query[JobFilter], paging: Query[Paging]) -> Page[JobOut]:
    jobs, cursor = paging.cut(filters.filter(Job.objects.visible_to(request.auth).for_display()))
    return Page[JobOut](items=[JobOut.of(job, request) for job in jobs], next_cursor=cursor)


@router.get("/jobs/{uuid:id}", response=A_JOB, summary="Read a job")
def get_job(request: ApiRequest, id: UUID) -> JobOut:
    return JobOut.of(find_job(request.auth, id), request)


@router.post("/jobs/{uuid:id}/recheck", response=A_JOB, summary="Check a job's status at Sume")
def recheck_job(request: ApiRequest, id: UUID) -> JobOut:
    """Reads Sume at once. It is free, and never submits."""
    return JobOut.of(recheck(request.auth, id).job, request)


@router.post("/jobs/{uuid:id}/cancel", response=A_JOB, summary="Cancel a job")
def cancel_job(request: ApiRequest, id: UUID, body: Consent = NO_CONSENT) -> JobOut:
    """409 when it is too late: the job is then followed to its end, and charged."""
    return JobOut.of(cancel(request.auth, id, accept_charge=body.accept_charge).job, request)


@router.post("/jobs/{uuid:id}/resume", response=A_JOB, summary="Resume a held job")
def resume_job(request: ApiRequest, id: UUID, body: Consent = NO_CONSENT) -> JobOut:
    """Also lifts the pause on all sending."""
    return JobOut.of(resume(request.auth, id, accept_charge=body.accept_charge).job, request)
