"""Links through which a client with no account approves work, and what they said."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from sumeboard.accounts.actor import Actor
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import AN_ID, Body, Output, StrictId, example
from sumeboard.library.actions.items import find_item
from sumeboard.library.actions.selection import MAX_SELECTED
from sumeboard.review import addresses, sources
from sumeboard.review.actions import links, replies
from sumeboard.review.models import Decision, Link, Remark
from sumeboard.review.models.links import SWITCHES
from sumeboard.review.progress import Progress
from sumeboard.web.links import shareable
from sumeboard.web.problems import Invalid

router = Router(tags=["Review links"])

SOURCES = ("job_ids", "file_ids", "collection", "batch", "storyboard")


class LinkTerms(Body, json_schema_extra=example(days=30)):
    """What is left out stays as it is."""

    title: str | None = Field(None, description="The client sees it.")
    days: int | None = Field(
        None, strict=True, ge=1, le=links.MOST_DAYS, description=f"Until it expires. At first, {links.USUAL_DAYS}."
    )
    passphrase: str | None = Field(None, description="Empty for none.")
    shows_prompts: bool | None = Field(None, strict=True)
    shows_costs: bool | None = Field(None, strict=True)
    shows_comments: bool | None = Field(None, strict=True, description="The team's internal ones.")
    allows_downloads: bool | None = Field(None, strict=True)

    @property
    def terms(self) -> links.Terms:
        return links.Terms(**self.model_dump(include=set(LinkTerms.model_fields)))


class NewLink(LinkTerms, json_schema_extra=example(job_ids=[AN_ID])):
    """Give one of `job_ids`, `file_ids`, `collection`, `batch` and `storyboard`. Every switch starts off."""

    job_ids: list[UUID] | None = Field(None, min_length=1, max_length=MAX_SELECTED, description="Their outputs.")
    file_ids: list[UUID] | None = Field(None, min_length=1, max_length=MAX_SELECTED)
    collection: StrictId | None = None
    batch: UUID | None = Field(None, description="Its picks.")
    storyboard: UUID | None = None

    def source(self, actor: Actor) -> sources.Source:
        given = [(name, value) for name in SOURCES if (value := getattr(self, name))]
        match given:
            case [("job_ids", job_ids)]:
                return sources.results_of(actor, job_ids)
            case [("file_ids", file_ids)]:
                return sources.selection(actor, file_ids)
            case [("collection", pk)]:
                return sources.find(actor, "collection", pk=pk)
            case [(kind, uuid)]:
                return sources.find(actor, kind, uuid=uuid)
        raise Invalid({given[-1][0] if given else "job_ids": f"Give exactly one of {', '.join(SOURCES)}."})


class LinkOut(BaseModel, title="ReviewLink"):
    id: UUID
    url: str | None = Field(description="For the client. Null to viewers and read-only tokens, as it can approve work.")
    warning: str | None = Field(description="Why a client outside your network could not open it.")
    title: str
    kind: str
    project: int
    user: str
    state: Literal["open", "expired", "revoked"]
    has_passphrase: bool
    shows_prompts: bool
    shows_costs: bool
    shows_comments: bool
    allows_downloads: bool
    created_at: datetime
    expires_at: datetime
    finished_at: datetime | None = Field(description="When a guest last pressed Finish review with something new.")


class DecisionOut(BaseModel, title="Decision"):
    approved: bool = Field(description="False when changes were asked for.")
    name: str
    at: datetime
    recorded_by: str | None = Field(description="The manager, if it came by other means than a link.")
    note: str

    @classmethod
    def of(cls, decision: Decision) -> Self:
        manager = decision.recorded_by.username if decision.recorded_by else None
        return cls(
            approved=decision.approved, name=decision.name, at=decision.at, recorded_by=manager, note=decision.note
        )


class SharedResult(BaseModel):
    file: Output
    caption: str
    decision: DecisionOut | None = Field(description="The latest through this link, or recorded by a manager.")


class RemarkOut(BaseModel, title="ReviewComment"):
    file: UUID
    name: str
    from_team: bool
    text: str
    seconds: float | None = Field(description="Where the clip's playback stood.")
    at: datetime

    @classmethod
    def of(cls, said: Remark) -> Self:
        from_team = said.user_id is not None
        return cls(
            file=said.asset.uuid, name=said.name, from_team=from_team, text=said.text, seconds=said.seconds, at=said.at
        )


class Reply(Body, json_schema_extra=example(file=AN_ID, text="A warmer one is on its way.")):
    file: UUID
    text: str


class RecordedDecision(Body, json_schema_extra=example(name="Client", note="By e-mail on Monday")):
    name: str = Field(description="Who decided.")
    note: str = Field(description="How their word arrived.")
    approved: bool = Field(default=True, strict=True)


A_LINK = {200: LinkOut, **REFUSALS}


@router.post("/review-links", response={201: LinkOut, **REFUSALS}, summary="Share work with a client")
def create_review_link(request: ApiRequest, body: NewLink) -> Status[LinkOut]:
    return Status(201, _present(request, [links.share(request.auth, body.source(request.auth), body.terms)])[0])


@router.get("/review-links", response={200: Page[LinkOut], **REFUSALS}, summary="List review links")
def list_review_links(request: ApiRequest, filters: Query[WhoAndWhen], paging: Query[Paging]) -> Page[LinkOut]:
    """Newest first, including closed ones."""
    found, cursor = paging.cut(links.links(request.auth).filter(filters.condition()).prefetch_related("finishes"))
    return Page(items=_present(request, found), next_cursor=cursor)


@router.get("/review-links/{uuid:id}", response=A_LINK, summary="Get a review link")
def get_review_link(request: ApiRequest, id: UUID) -> LinkOut:
    return _present(request, [links.find_link(request.auth, id)])[0]


@router.patch("/review-links/{uuid:id}", response=A_LINK, summary="Change a review link")
def change_review_link(request: ApiRequest, id: UUID, body: LinkTerms) -> LinkOut:
    """`days` reopens one that has expired."""
    return _present(request, [links.change(request.auth, id, body.terms)])[0]


@router.delete("/review-links/{uuid:id}", response={204: None, **REFUSALS}, summary="Revoke a review link")
def revoke_review_link(request: ApiRequest, id: UUID) -> Status[None]:
    """Closes its page and its files for good. Safe to retry."""
    links.revoke(request.auth, id)
    return Status(204, None)


@router.get(
    "/review-links/{uuid:id}/results", response={200: Page[SharedResult], **REFUSALS}, summary="List what a link shows"
)
def list_shared_results(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[SharedResult]:
    found, cursor = paging.cut_list(Progress(links.find_link(request.auth, id)).results)
    results = [
        SharedResult(
            file=Output.of(result.asset, request),
            caption=result.caption,
            decision=DecisionOut.of(result.decision) if result.decision else None,
        )
        for result in found
    ]
    return Page(items=results, next_cursor=cursor)


@router.get(
    "/review-links/{uuid:id}/comments", response={200: Page[RemarkOut], **REFUSALS}, summary="List a link's comments"
)
def list_review_comments(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[RemarkOut]:
    """The client's and the team's replies, oldest first."""
    remarks = links.find_link(request.auth, id).remarks.visible_to(request.auth).select_related("asset")
    found, cursor = paging.cut(remarks, oldest_first=True)
    return Page(items=[RemarkOut.of(remark) for remark in found], next_cursor=cursor)


@router.post("/review-links/{uuid:id}/comments", response={201: RemarkOut, **REFUSALS}, summary="Reply to the client")
def reply_to_client(request: ApiRequest, id: UUID, body: Reply) -> Status[RemarkOut]:
    """Safe to retry: sending the latest reply again returns it."""
    return Status(201, RemarkOut.of(replies.reply(request.auth, id, body.file, body.text)))


@router.get(
    "/files/{uuid:id}/decisions", response={200: Page[DecisionOut], **REFUSALS}, summary="Get a file's sign-off record"
)
def list_decisions(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[DecisionOut]:
    """Newest first, by whatever link they came. The first is the one that stands."""
    found, cursor = paging.cut(find_item(request.auth, id).decisions.select_related("recorded_by"))
    return Page(items=[DecisionOut.of(decision) for decision in found], next_cursor=cursor)


@router.post("/files/{uuid:id}/decisions", response={201: DecisionOut, **REFUSALS}, summary="Record an approval")
def record_approval(request: ApiRequest, id: UUID, body: RecordedDecision) -> Status[DecisionOut]:
    """For managers, when the client's word came by other means. Safe to retry."""
    return Status(201, DecisionOut.of(replies.record_approval(request.auth, id, **body.model_dump())))


def _present(request: ApiRequest, found: Sequence[Link]) -> list[LinkOut]:
    sharing = links.sharing_projects(request.auth)
    return [
        LinkOut(
            id=link.uuid,
            url=shareable(request, link.guest_path) if link.project_id in sharing else None,
            warning=addresses.why_unreachable() or None,
            title=link.title,
            kind=link.kind,
            project=link.project_id,
            user=link.user.username,
            state=link.state,
            has_passphrase=bool(link.passphrase_hash),
            created_at=link.created_at,
            expires_at=link.expires_at,
            finished_at=max((finish.at for finish in link.finishes.all()), default=None),
            **{switch: getattr(link, switch) for switch in SWITCHES},
        )
        for link in found
    ]
