"""A storyboard's calls that spend, and their price."""

from typing import Any, cast
from uuid import UUID

from ninja import Router, Status
from pydantic import BaseModel, Field

from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paying import TAKES_KEY, Capped, payment, started
from sumeboard.api.resources.jobs.creating import BATCH_STARTED, BatchOut
from sumeboard.api.resources.storyboards import SceneText
from sumeboard.api.schemas import Body, Dollars, JobOut, Name, dollars, example
from sumeboard.storyboards.actions import making
from sumeboard.storyboards.models import Kind
from sumeboard.storyboards.orders import SETTINGS

router = Router(tags=["Storyboards"])


class SceneOrder(Body):
    model: Name
    settings: dict[str, Any] = Field({}, description=f"Any of {', '.join(SETTINGS)}. The scenes give the rest.")
    scene: UUID | None = Field(None, description="Another take for this scene only, even if it has one.")
    edits: SceneText | None = Field(None, description="With `scene`: its new text or length, which it then keeps.")

    def wish(self, kind: Kind) -> making.Wish:
        edits = self.edits.model_dump(exclude_unset=True) if self.edits else {}
        return making.Wish(kind, self.model, self.settings, self.scene, edits)


class StoryboardQuestion(SceneOrder, json_schema_extra=example(kind="still", model="aurora-2")):
    kind: Kind


class StoryboardRun(SceneOrder, Capped, json_schema_extra=example(model="aurora-2", max_usd="1.50")):
    digest: str = Field("", description="That of a quote. The call is then refused if anything has changed since.")


class SceneQuote(BaseModel):
    scene: UUID
    input: dict[str, Any]
    quote_usd: Dollars | None
    faults: dict[str, str] = Field(description="What the model cannot take. Nothing is run while a scene has any.")


class StoryboardQuote(BaseModel):
    scenes: list[SceneQuote]
    total_usd: Dollars | None = Field(description="Null if Sume gave no price, or a scene has a fault.")
    digest: str


@router.post("/storyboards/{uuid:id}/quotes", response={200: StoryboardQuote, **REFUSALS}, summary="Preview a run")
def quote_storyboard(request: ApiRequest, id: UUID, body: StoryboardQuestion) -> StoryboardQuote:
    """Every final input, fault and price. It is free."""
    offer = making.offer(request.auth, id, body.wish(body.kind))
    scenes = [
        SceneQuote(
            scene=line.panel.scene.uuid,
            input=line.input,
            quote_usd=dollars(line.priced.micros if line.priced else None),
            faults=dict(line.faults),
        )
        for line in offer.lines
    ]
    return StoryboardQuote(scenes=scenes, total_usd=dollars(offer.micros), digest=offer.digest)


@router.post(
    "/storyboards/{uuid:id}/stills", response=BATCH_STARTED, summary="Generate stills", openapi_extra=TAKES_KEY
)
def generate_stills(request: ApiRequest, id: UUID, body: StoryboardRun) -> Status[BatchOut]:
    """For the scenes that have none and none on its way, all or none."""
    return _run(request, id, Kind.STILL, body)


@router.post(
    "/storyboards/{uuid:id}/clips", response=BATCH_STARTED, summary="Animate approved", openapi_extra=TAKES_KEY
)
def animate_approved(request: ApiRequest, id: UUID, body: StoryboardRun) -> Status[BatchOut]:
    """For the scenes whose current still is approved and has no clip, all or none."""
    return _run(request, id, Kind.CLIP, body)


def _run(request: ApiRequest, id: UUID, kind: Kind, body: StoryboardRun) -> Status[BatchOut]:
    created = making.run(request.auth, id, body.wish(kind), payment(request, body), shown=body.digest)
    jobs = [JobOut.of(job, request) for job in created.jobs]
    return started(created.repeated, BatchOut(id=cast(UUID, jobs[0].batch), jobs=jobs))
