"""What is known of a file beyond its bytes: the team's comments, and its lineage."""

from datetime import datetime
from typing import Self
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from jobs.models import Asset
from jobs.models.assets import AssetQuerySet
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, Output, example
from sumeboard.library.actions import comments, lineage
from sumeboard.library.actions.items import find_item
from sumeboard.library.models import Comment
from sumeboard.library.models.comments import MAX_LENGTH

router = Router(tags=["Comments and lineage"])


class NewComment(Body, json_schema_extra=example(text="Warmer, please.")):
    text: str = Field(description=f"Up to {MAX_LENGTH:,} characters.")


class CommentOut(BaseModel, title="Comment"):
    id: int
    user: str
    text: str
    created_at: datetime

    @classmethod
    def of(cls, comment: Comment) -> Self:
        return cls(id=comment.pk, user=comment.user.username, text=comment.text, created_at=comment.created_at)


class Relative(BaseModel):
    file: Output
    job: UUID | None = Field(description="The job that made it. Null for an upload.")
    relation: lineage.Relation = Field(description="Whether the later file is a retouched version or a job's result.")
    trashed: bool


@router.get("/files/{uuid:id}/comments", response={200: Page[CommentOut], **REFUSALS}, summary="List a file's comments")
def list_comments(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[CommentOut]:
    """Oldest first."""
    found, cursor = paging.cut(comments.comments_on(request.auth, find_item(request.auth, id)), oldest_first=True)
    return Page(items=[CommentOut.of(comment) for comment in found], next_cursor=cursor)


@router.post("/files/{uuid:id}/comments", response={201: CommentOut, **REFUSALS}, summary="Comment on a file")
def add_comment(request: ApiRequest, id: UUID, body: NewComment) -> Status[CommentOut]:
    """Safe to retry: sending the file's latest comment again returns it."""
    return Status(201, CommentOut.of(comments.add_comment(request.auth, id, body.text)))


@router.delete("/comments/{int:id}", response={204: None, **REFUSALS}, summary="Delete a comment")
def delete_comment(request: ApiRequest, id: int) -> Status[None]:
    comments.delete_comment(request.auth, id)
    return Status(204, None)


@router.get("/files/{uuid:id}/sources", response={200: Page[Relative], **REFUSALS}, summary="What a file came from")
def list_sources(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[Relative]:
    asset = find_item(request.auth, id)
    return _page(request, paging, lineage.sources(request.auth, asset), derivative=asset)


@router.get("/files/{uuid:id}/derivatives", response={200: Page[Relative], **REFUSALS}, summary="What came from a file")
def list_derivatives(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[Relative]:
    return _page(request, paging, lineage.derivatives(request.auth, find_item(request.auth, id)))


def _page(
    request: ApiRequest, paging: Paging, assets: AssetQuerySet, derivative: Asset | None = None
) -> Page[Relative]:
    found, cursor = paging.cut(assets, load=Asset.objects.select_related("job"))
    relatives = [
        Relative(
            file=Output.of(asset, request),
            job=asset.job.uuid if asset.job else None,
            relation=lineage.relation(derivative or asset),
            trashed=asset.trashed_at is not None,
        )
        for asset in found
    ]
    return Page(items=relatives, next_cursor=cursor)
