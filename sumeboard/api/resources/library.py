"""Finding results and uploads, culling them and taking them away."""

from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router, Schema
from pydantic import BaseModel, Field

from jobs.models import Asset
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import Moment, WhoAndWhen
from sumeboard.api.openapi import sends
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import AN_ID, Body, Changed, Id, Name, Output, StrictId, example
from sumeboard.library.actions import downloads, trash, verdicts
from sumeboard.library.actions.items import find_item
from sumeboard.library.actions.selection import MAX_SELECTED
from sumeboard.library.conversion import Format
from sumeboard.library.filters import ALL_PROJECTS, LONGEST_QUERY, FileStatus, Filters
from sumeboard.web.problems import Invalid

router = Router(tags=["Library"])

# As many as fit in an address that a proxy will pass on.
MOST_IDS_IN_A_QUERY = 200


class LibraryFilter(WhoAndWhen):
    q: str | None = Field(
        None, max_length=LONGEST_QUERY, description="Words that the prompt, or an upload's name, must all have."
    )
    user: str | None = Field(
        None, min_length=1, max_length=150, serialization_alias="person", description="A username."
    )
    model: Name | None = None
    kind: Literal["image", "video", "audio", "upload"] | None = None
    status: FileStatus | None = None
    verdict: Literal["picked", "rejected", "undecided"] | None = None
    collection: Id | None = None

    def as_on_the_page(self) -> Filters:
        return Filters({"project": ALL_PROJECTS} | self.model_dump(mode="json", exclude_none=True, by_alias=True))


class ZipContents(Schema):
    id: list[UUID] = Field([], max_length=MOST_IDS_IN_A_QUERY, description="Once for each item, in place of filters.")
    format: Format | None = Field(None, description="Converts the images.")


class LibraryItem(Output):
    project: int
    user: str
    job: UUID | None = Field(description="Null for an upload.")
    model: str | None
    prompt: str | None
    name: str | None = Field(description="An upload's own file name.")
    verdict: Asset.Verdict | None
    collections: list[int]
    created_at: datetime
    trashed_at: datetime | None

    @classmethod
    def of(cls, asset: Asset, request: HttpRequest) -> Self:
        job = asset.job
        return cls(
            **dict(Output.of(asset, request)),
            project=asset.project_id,
            user=asset.user.username,
            job=job.uuid if job else None,
            model=job.model_id if job else None,
            prompt=job.prompt if job else None,
            name=asset.name or None,
            verdict=Asset.Verdict(asset.verdict) if asset.verdict else None,
            collections=[collection.pk for collection in asset.collections.all()],
            created_at=asset.created_at,
            trashed_at=asset.trashed_at,
        )


class Selection(Body, json_schema_extra=example(ids=[AN_ID])):
    ids: list[UUID] = Field(min_length=1, max_length=MAX_SELECTED, description="All are changed, or none.")


class NewVerdict(Selection, json_schema_extra=example(ids=[AN_ID], verdict="picked")):
    verdict: Literal["picked", "rejected"] | None = Field(description="Null clears it.")


class Emptying(Body, json_schema_extra=example(project=1, as_of="2027-01-04T09:30:00Z")):
    project: StrictId
    as_of: Moment = Field(description="When you last looked. What was trashed since is spared.")


class EmptiedOut(BaseModel, title="Emptied"):
    removed: int
    kept: int = Field(description="Left in the trash, because an unfinished job was given them.")


CHANGED = {200: Changed, **REFUSALS}


@router.get("/library", response={200: Page[LibraryItem], **REFUSALS}, summary="Search results and uploads")
def list_items(request: ApiRequest, filters: Query[LibraryFilter], paging: Query[Paging]) -> Page[LibraryItem]:
    """Newest first."""
    found = filters.as_on_the_page().assets(request.auth)
    assets, cursor = paging.cut(found, load=Asset.objects.select_related("job", "user").prefetch_related("collections"))
    return Page[LibraryItem](items=[LibraryItem.of(asset, request) for asset in assets], next_cursor=cursor)


@router.get("/library/{uuid:id}", response={200: LibraryItem, **REFUSALS}, summary="Get a result or an upload")
def get_item(request: ApiRequest, id: UUID) -> LibraryItem:
    return LibraryItem.of(find_item(request.auth, id), request)


@router.get(
    "/library/zip", response={200: None, **REFUSALS}, summary="Download a ZIP", openapi_extra=sends("application/zip")
)
def get_zip(request: ApiRequest, filters: Query[LibraryFilter], contents: Query[ZipContents]) -> HttpResponse:
    """Of the items named, or else of all that the filters find. It includes a manifest."""
    if not contents.id:
        return downloads.zip_of_filter(request.auth, filters.as_on_the_page(), contents.format).response(request)
    if filters.model_fields_set:
        raise Invalid({"id": "Give items or filters, not both."})
    return downloads.zip_of_selection(request.auth, contents.id, contents.format).response(request)


@router.post("/library/verdict", response=CHANGED, summary="Pick or reject items")
def set_verdict(request: ApiRequest, body: NewVerdict) -> Changed:
    return Changed(count=verdicts.set_verdict(request.auth, body.ids, body.verdict or ""))


@router.post("/library/trash", response=CHANGED, summary="Move items to the trash")
def trash_items(request: ApiRequest, body: Selection) -> Changed:
    return Changed(count=trash.trash(request.auth, body.ids))


@router.post("/library/restore", response=CHANGED, summary="Restore items from the trash")
def restore_items(request: ApiRequest, body: Selection) -> Changed:
    return Changed(count=trash.restore(request.auth, body.ids))


@router.post("/library/trash/empty", response={200: EmptiedOut, **REFUSALS}, summary="Empty a project's trash")
def empty_trash(request: ApiRequest, body: Emptying) -> EmptiedOut:
    """For managers. The files are deleted for good; their jobs and costs stay."""
    return EmptiedOut(**trash.empty_trash(request.auth, body.project, as_of=body.as_of)._asdict())
