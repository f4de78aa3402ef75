from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from django.http import HttpResponse
from ninja import Query, Router, Status
from pydantic import BaseModel, Field, Strict

from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import WhoAndWhen
from sumeboard.api.openapi import sends
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, Output, StrictId, example
from sumeboard.storyboards import shot_lists
from sumeboard.storyboards.actions import boards, delivery, scenes
from sumeboard.storyboards.models import MOST_SCENES, RATIOS, Kind, Scene, Storyboard
from sumeboard.storyboards.panels import Panel, Result, Tally, panels_by_board, panels_of
from sumeboard.web.problems import Invalid

router = Router(tags=["Storyboards"])

Whole = Annotated[int, Strict()]
A_SCENE = {"caption": "The harbour wakes", "prompt": "A harbour at dawn", "motion": "Slow push in", "seconds": 5}


class SceneText(Body, json_schema_extra=example(**A_SCENE)):
    caption: str = Field("", description="Guests of a review link see this.")
    prompt: str = ""
    motion: str = Field("", description="The clip's prompt. If empty, `prompt` is used.")
    seconds: Whole = 5


class SceneChange(SceneText, json_schema_extra=example(seconds=4, number=1)):
    number: Whole | None = Field(None, description="Moves it to this place.")
    still: UUID | None = Field(None, description="One of its stills, or any picture in the project, to make current.")
    clip: UUID | None = Field(None, description="A clip that was made from its current still, to make current.")


class NewScenes(Body, json_schema_extra=example(scenes=[A_SCENE])):
    scenes: list[SceneText] = Field([], max_length=MOST_SCENES, fail_fast=True)
    shots: str = Field("", description="In place of `scenes`: a shot list, as it would be pasted.")

    def read(self) -> list[Scene]:
        if bool(self.scenes) == bool(self.shots):
            raise Invalid({"scenes": "Give either scenes or shots."})
        return shot_lists.read(self.shots) if self.shots else [Scene(**dict(scene)) for scene in self.scenes]


class StoryboardChange(Body, json_schema_extra=example(style="Ink and wash")):
    name: str = ""
    ratio: str = Field(RATIOS[0], description=", ".join(RATIOS))
    style: str = Field("", description="Added to every scene's prompt.")
    references: list[str] = Field([], description="The handles of images that every still is given.")


class NewStoryboard(StoryboardChange, NewScenes, json_schema_extra=example(name="Harbour spot", scenes=[A_SCENE])):
    name: str
    project: StrictId | None = Field(None, description="Optional if you can generate in exactly one.")


class SceneTake(Output):
    number: int
    job: UUID | None = Field(description="Null for an upload.")
    approved: bool | None = Field(description="Null while it is undecided.")

    @classmethod
    def of_result(cls, result: Result, request: ApiRequest) -> Self:
        job = result.job.uuid if result.job else None
        approved = result.decision.approved if result.decision else None
        return cls(**dict(Output.of(result.asset, request)), number=result.number, job=job, approved=approved)


class SceneOut(BaseModel, title="Scene"):
    id: UUID
    number: int
    caption: str
    prompt: str
    motion: str
    seconds: int
    still: SceneTake | None = Field(description="The current one.")
    clip: SceneTake | None
    clip_out_of_date: bool = Field(description="The clip was made from another still than the current one.")
    stills: list[SceneTake]
    clips: list[SceneTake]
    jobs_under_way: list[UUID]
    jobs_failed: list[UUID] = Field(description="Its latest still's or clip's, if that ended with nothing to show.")

    @classmethod
    def of(cls, panel: Panel, request: ApiRequest) -> Self:
        scene = panel.scene
        return cls(
            id=scene.uuid,
            number=scene.number,
            caption=scene.caption,
            prompt=scene.prompt,
            motion=scene.motion,
            seconds=scene.seconds,
            still=SceneTake.of_result(panel.still, request) if panel.still else None,
            clip=SceneTake.of_result(panel.clip, request) if panel.clip else None,
            clip_out_of_date=panel.clip_is_out_of_date,
            stills=[SceneTake.of_result(result, request) for result in panel.stills.results],
            clips=[SceneTake.of_result(result, request) for result in panel.clips.results],
            jobs_under_way=[job.uuid for track in panel.tracks if (job := track.under_way)],
            jobs_failed=[job.uuid for track in panel.tracks if (job := track.failed)],
        )


class StoryboardSummary(BaseModel):
    id: UUID
    name: str
    project: int
    user: str
    ratio: str
    style: str
    references: list[str]
    batch: UUID | None = Field(description="It holds all of the storyboard's jobs. Null until one is ordered.")
    created_at: datetime
    counts: dict[str, int] = Field(description="Its scenes, and how many are boarded, approved and animated.")

    @classmethod
    def of(cls, board: Storyboard, panels: list[Panel], **more: object) -> Self:
        tally = Tally(panels)
        return cls(
            id=board.uuid,
            name=board.name,
            project=board.project_id,
            user=board.user.username,
            ratio=board.ratio,
            style=board.style,
            references=board.references,
            batch=board.batch.uuid if board.batch else None,
            created_at=board.created_at,
            counts={
                "scenes": len(panels),
                "boarded": tally.stills,
                "approved": tally.approved,
                "animated": tally.animated,
            },
            **more,
        )


class StoryboardOut(StoryboardSummary, title="Storyboard"):
    scenes: list[SceneOut]


class SignOffOut(BaseModel, title="SignOff"):
    scene: UUID
    kind: Kind
    file: UUID
    approved: bool
    name: str
    at: datetime
    recorded_by: str | None = Field(description="The manager who recorded it, if it did not come through a link.")
    stands: bool = Field(description="It is the last word on a take that is still in use.")


A_BOARD = {200: StoryboardOut, **REFUSALS}
ADDED = {201: StoryboardOut, **REFUSALS}
ONE_SCENE = {200: SceneOut, **REFUSALS}
GONE = {204: None, **REFUSALS}


@router.get("/storyboards", response={200: Page[StoryboardSummary], **REFUSALS}, summary="List storyboards")
def list_storyboards(request: ApiRequest, paging: Query[Paging], filters: Query[WhoAndWhen]) -> Page[StoryboardSummary]:
    visible = Storyboard.objects.visible_to(request.auth).select_related("user", "batch")
    found, cursor = paging.cut(visible.filter(filters.condition()))
    panels = panels_by_board(found)
    return Page(items=[StoryboardSummary.of(board, panels[board.pk]) for board in found], next_cursor=cursor)


@router.post("/storyboards", response=ADDED, summary="Start a storyboard")
def create_storyboard(request: ApiRequest, body: NewStoryboard) -> Status[StoryboardOut]:
    """It is free."""
    board = boards.create_board(request.auth, body.project, dict(body), body.read())
    return Status(201, get_storyboard(request, board.uuid))


@router.get("/storyboards/{uuid:id}", response=A_BOARD, summary="Get a storyboard and its scenes")
def get_storyboard(request: ApiRequest, id: UUID) -> StoryboardOut:
    panels = panels_of(board := boards.find_board(request.auth, id))
    return StoryboardOut.of(board, panels, scenes=[SceneOut.of(panel, request) for panel in panels])


@router.patch("/storyboards/{uuid:id}", response=A_BOARD, summary="Change a storyboard's name, ratio or look")
def change_storyboard(request: ApiRequest, id: UUID, body: StoryboardChange) -> StoryboardOut:
    """What is left out stays as it is. Nothing reruns."""
    boards.change_board(request.auth, id, body.model_dump(exclude_unset=True))
    return get_storyboard(request, id)


@router.delete("/storyboards/{uuid:id}", response=GONE, summary="Delete a storyboard")
def delete_storyboard(request: ApiRequest, id: UUID) -> Status[None]:
    """Its stills and clips stay in the library."""
    boards.delete_board(request.auth, id)
    return Status(204, None)


@router.post("/storyboards/{uuid:id}/scenes", response=ADDED, summary="Add scenes to the end")
def add_scenes(request: ApiRequest, id: UUID, body: NewScenes) -> Status[StoryboardOut]:
    boards.add_scenes(request.auth, id, body.read())
    return Status(201, get_storyboard(request, id))


@router.patch("/storyboards/{uuid:id}/scenes/{uuid:scene}", response=ONE_SCENE, summary="Edit or move a scene")
def change_scene(request: ApiRequest, id: UUID, scene: UUID, body: SceneChange) -> SceneOut:
    """What is left out stays as it is. For a retouched take, upload it and give its id as `still`."""
    changed = scenes.change_scene(request.auth, id, scene, body.model_dump(exclude_unset=True, exclude_none=True))
    return SceneOut.of(scenes.find_panel(changed.board, scene), request)


@router.delete("/storyboards/{uuid:id}/scenes/{uuid:scene}", response=GONE, summary="Remove a scene")
def remove_scene(request: ApiRequest, id: UUID, scene: UUID) -> Status[None]:
    scenes.remove_scene(request.auth, id, scene)
    return Status(204, None)


@router.get(
    "/storyboards/{uuid:id}/sign-offs", response={200: Page[SignOffOut], **REFUSALS}, summary="The sign-off record"
)
def list_sign_offs(request: ApiRequest, id: UUID, paging: Query[Paging]) -> Page[SignOffOut]:
    """By scene, and then by time."""
    found, cursor = paging.cut_list(delivery.sign_offs(panels_of(boards.find_board(request.auth, id))))
    items = [
        SignOffOut(
            scene=line.scene.uuid,
            kind=Kind(line.result.kind),
            file=line.result.asset.uuid,
            approved=line.decision.approved,
            name=line.decision.name,
            at=line.decision.at,
            recorded_by=line.decision.recorded_by.username if line.decision.recorded_by else None,
            stands=line.stands,
        )
        for line in found
    ]
    return Page(items=items, next_cursor=cursor)


@router.get(
    "/storyboards/{uuid:id}/delivery",
    response={200: None, **REFUSALS},
    summary="Get a numbered ZIP",
    openapi_extra=sends("application/zip"),
)
def deliver_storyboard(request: ApiRequest, id: UUID) -> HttpResponse:
    return delivery.zip_of(request.auth, id).response(request)
