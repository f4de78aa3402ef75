from datetime import datetime

from ninja import Query, Router
from pydantic import BaseModel, Field

from sumeboard.accounts.models import AuditEntry
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen, given
from sumeboard.api.paging import Page, Paging

router = Router(tags=["Projects"])


class AuditFilter(WhoAndWhen):
    topic: AuditEntry.Topic | None = None


class AuditEntryOut(BaseModel, title="Audit entry"):
    id: int
    at: datetime
    who: str = Field(description="The person's name, and the token if they used one.")
    topic: AuditEntry.Topic
    what: str
    project: int | None


@router.get("/audit", response={200: Page[AuditEntryOut], **REFUSALS}, summary="Read the audit log, newest first")
def list_audit_entries(request: ApiRequest, filters: Query[AuditFilter], paging: Query[Paging]) -> Page[AuditEntryOut]:
    """Managers get their projects' entries. Finance and administrators get all."""
    seen = AuditEntry.objects.visible_to(request.auth)
    found, cursor = paging.cut(seen.filter(filters.condition(made="at"), given(topic=filters.topic)))
    return Page(items=[AuditEntryOut(**vars(each), project=each.project_id) for each in found], next_cursor=cursor)
