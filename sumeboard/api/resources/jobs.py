from typing import Annotated, Literal
from uuid import UUID

from django.db.models import Q
from ninja import FilterLookup, FilterSchema, Query, Router
from pydantic import AwareDatetime

from jobs.models import Job, Status
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Id, JobOut, Name
from sumeboard.web.problems import NotFound

router = Router(tags=["Jobs"])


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


@router.get("/jobs/{uuid:id}", response={200: JobOut, **REFUSALS}, summary="Read a job")
def get_job(request: ApiRequest, id: UUID) -> JobOut:
    return JobOut.of(_find(request, id), request)


def _find(request: ApiRequest, id: UUID) -> Job:
    if job := Job.objects.visible_to(request.auth).for_display().filter(uuid=id).first():
        return job
    raise NotFound("There is no such job.")
