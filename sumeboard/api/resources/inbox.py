from datetime import datetime
from typing import Self

from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from sumeboard.accounts.actions import notices
from sumeboard.accounts.models import Notice
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import InProject, given
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, StrictId, example
from sumeboard.web.links import shareable

router = Router(tags=["Inbox"])


class InboxFilter(InProject):
    unread: bool | None = None


class NoticeOut(BaseModel, title="Notice"):
    id: int
    project: int | None
    title: str
    body: str
    url: str = Field(description="The page on which to act.")
    created_at: datetime
    read_at: datetime | None

    @classmethod
    def of(cls, notice: Notice, request: ApiRequest) -> Self:
        return cls(
            id=notice.pk,
            project=notice.project_id,
            title=notice.title,
            body=notice.body,
            url=shareable(request, notice.path),
            created_at=notice.created_at,
            read_at=notice.read_at,
        )


class ReadUpTo(Body, json_schema_extra=example(newest=42)):
    newest: StrictId = Field(description="The newest notice that you have seen. What arrived since stays unread.")


@router.get("/inbox", response={200: Page[NoticeOut], **REFUSALS}, summary="List your notices, newest first")
def list_notices(request: ApiRequest, filters: Query[InboxFilter], paging: Query[Paging]) -> Page[NoticeOut]:
    seen = Notice.objects.visible_to(request.auth)
    found, cursor = paging.cut(seen.filter(filters.condition(), given(read_at__isnull=filters.unread)))
    return Page(items=[NoticeOut.of(each, request) for each in found], next_cursor=cursor)


@router.post("/inbox/{int:id}/read", response={200: NoticeOut, **REFUSALS}, summary="Mark a notice as read")
def read_notice(request: ApiRequest, id: int) -> NoticeOut:
    return NoticeOut.of(notices.mark_read(request.auth, id), request)


@router.post("/inbox/read", response={204: None, **REFUSALS}, summary="Mark all as read")
def read_notices(request: ApiRequest, body: ReadUpTo) -> Status[None]:
    notices.mark_all_read(request.auth, newest_id=body.newest)
    return Status(204, None)
