"""Finding results and uploads, and culling them."""

from datetime import date, datetime
from typing import Literal, Self
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router, Schema
from pydantic import BaseModel, Field

from jobs.models import Asset
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, Id, Name, Output
from sumeboard.library.actions import collections, trash, verdicts
from sumeboard.library.actions.selection import MAX_SELECTED
from sumeboard.library.filters import ALL_PROJECTS, FileStatus, Filters, Kind, Verdict
from sumeboard.library.models import Collection

router = Router(tags=["Library"])


class LibraryFilter(Schema):
    q: str | None = Field(None, description="Words that the prompt, or an upload's name, must all have.")
    project: Id | None = None
    person: Name | None = Field(None, description="A username.")
    model: Name | None = None
    kind: Kind | None = None
    status: FileStatus | None = None
    verdict: Verdict | None = None
    since: date | None = Field(None, description="The first day, in the site's time zone.")
    until: date | None = Field(None, description="The last day.")
    collection: Id | None = None


class Item(Output):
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


class Selection(Body):
    ids: list[UUID] = Field(min_length=1, max_length=MAX_SELECTED, description="All are changed, or none.")


class NewVerdict(Selection):
    verdict: Literal["picked", "rejected"] | None = Field(description="Null clears it.")


class Collecting(Selection):
    name: str


class Changed(BaseModel):
    count: int


class CollectionOut(BaseModel, title="Collection"):
    id: int
    name: str
    project: int


class Collections(BaseModel):
    items: list[CollectionOut]

    @classmethod
    def of(cls, found: list[Collection]) -> Self:
        return cls(items=[CollectionOut(id=each.pk, name=each.name, project=each.project_id) for each in found])


CHANGED = {200: Changed, **REFUSALS}
COLLECTIONS = {200: Collections, **REFUSALS}


@router.get("/library", response={200: Page[Item], **REFUSALS}, summary="Search results and uploads, newest first")
def list_items(request: ApiRequest, filters: Query[LibraryFilter], paging: Query[Paging]) -> Page[Item]:
    found = Filters({"project": ALL_PROJECTS} | filters.model_dump(mode="json", exclude_none=True)).assets(request.auth)
    assets, cursor = paging.cut(found.select_related("job", "user").prefetch_related("collections"))
    return Page[Item](items=[Item.of(asset, request) for asset in assets], next_cursor=cursor)


@router.post("/library/verdict", response=CHANGED, summary="Pick or reject items")
def set_verdict(request: ApiRequest, body: NewVerdict) -> Changed:
    return Changed(count=verdicts.set_verdict(request.auth, body.ids, body.verdict or ""))


@router.post("/library/trash", response=CHANGED, summary="Move items to the trash")
def trash_items(request: ApiRequest, body: Selection) -> Changed:
    return Changed(count=trash.trash(request.auth, body.ids))


@router.post("/library/restore", response=CHANGED, summary="Restore items from the trash")
def restore_items(request: ApiRequest, body: Selection) -> Changed:
    return Changed(count=trash.restore(request.auth, body.ids))


@router.get("/collections", response=COLLECTIONS, summary="List collections")
def list_collections(request: ApiRequest) -> Collections:
    return Collections.of(list(Collection.objects.visible_to(request.auth)))


@router.post("/collections", response=COLLECTIONS, summary="Add items to a collection")
def collect(request: ApiRequest, body: Collecting) -> Collections:
    """Each item joins the collection of this name in its own project, which is made if need be."""
    return Collections.of(collections.add_to_collection(request.auth, body.ids, body.name))


@router.post("/collections/{int:id}/remove", response=COLLECTIONS, summary="Take items out of a collection")
def uncollect(request: ApiRequest, id: int, body: Selection) -> Collections:
    return Collections.of([collections.remove_from_collection(request.auth, body.ids, id)])
