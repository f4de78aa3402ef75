from typing import Self

from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import InProject
from sumeboard.api.paging import Page, Paging
from sumeboard.api.resources.library import Selection
from sumeboard.api.schemas import AN_ID, Body, example
from sumeboard.library.actions import collections
from sumeboard.library.models import Collection
from sumeboard.library.models.collections import LONGEST_NAME

router = Router(tags=["Library"])


class CollectionName(Body, json_schema_extra=example(name="Look A")):
    name: str = Field(min_length=1, max_length=LONGEST_NAME)


class Collecting(Selection, CollectionName, json_schema_extra=example(ids=[AN_ID], name="Look A")):
    pass


class CollectionOut(BaseModel, title="Collection"):
    id: int
    name: str
    project: int

    @classmethod
    def of(cls, collection: Collection) -> Self:
        return cls(id=collection.pk, name=collection.name, project=collection.project_id)


class Joined(BaseModel):
    collections: list[CollectionOut] = Field(description="One for each project that the items are in.")


A_COLLECTION = {200: CollectionOut, **REFUSALS}


@router.get("/collections", response={200: Page[CollectionOut], **REFUSALS}, summary="List collections")
def list_collections(request: ApiRequest, filters: Query[InProject], paging: Query[Paging]) -> Page[CollectionOut]:
    """For a collection's items, filter `GET /library` by `collection`."""
    found, cursor = paging.cut(Collection.objects.visible_to(request.auth).filter(filters.condition()))
    return Page(items=[CollectionOut.of(each) for each in found], next_cursor=cursor)


@router.post("/collections", response={200: Joined, **REFUSALS}, summary="Add items to a collection")
def collect(request: ApiRequest, body: Collecting) -> Joined:
    """Each item joins the collection of this name in its own project, which is made if need be."""
    joined = collections.add_to_collection(request.auth, body.ids, body.name)
    return Joined(collections=[CollectionOut.of(each) for each in joined])


@router.patch("/collections/{int:id}", response=A_COLLECTION, summary="Rename a collection")
def rename_collection(request: ApiRequest, id: int, body: CollectionName) -> CollectionOut:
    return CollectionOut.of(collections.rename_collection(request.auth, id, body.name))


@router.delete("/collections/{int:id}", response={204: None, **REFUSALS}, summary="Delete a collection")
def delete_collection(request: ApiRequest, id: int) -> Status[None]:
    """Its items stay in the library."""
    collections.delete_collection(request.auth, id)
    return Status(204, None)


@router.post("/collections/{int:id}/remove", response=A_COLLECTION, summary="Take items out of a collection")
def uncollect(request: ApiRequest, id: int, body: Selection) -> CollectionOut:
    return CollectionOut.of(collections.remove_from_collection(request.auth, body.ids, id))
