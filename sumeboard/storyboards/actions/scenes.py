"""Changes to one scene. None of them costs anything or starts a job."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import F

from jobs.actions.files import find_asset
from jobs.actions.references import fault_in
from jobs.models import Asset
from jobs.sume.catalog import Field
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.uploads import store_upload
from sumeboard.storyboards import rules
from sumeboard.storyboards.actions.boards import board_to_edit, editing
from sumeboard.storyboards.models import Choice, Kind, Scene, Storyboard, Take
from sumeboard.storyboards.panels import Panel, panels_for
from sumeboard.web.problems import Invalid, NotFound

STILL = Field("still", "Still", "media", media="image")


def find_panel(board: Storyboard, scene_id: UUID) -> Panel:
    if found := panels_for(board.scenes.filter(uuid=scene_id)):
        return found[0]
    raise NotFound("There is no such scene.")


def change_scene(actor: Actor, board_id: UUID, scene_id: UUID, values: Mapping[str, Any]) -> Scene:
    """`values` are any of caption, prompt, motion, seconds, `number` to move it, and `still` or `clip` to use."""
    with editing(actor, board_id) as board:
        scene = find_panel(board, scene_id).scene
        rules.apply(scene, values)
        if "number" in values:
            _move(scene, values["number"])
        for kind in Kind:
            if kind in values:
                # Read again, as the clips to choose from depend on the still.
                _choose(actor, find_panel(board, scene_id), kind, values[kind])
        scene.save()
    return scene


def remove_scene(actor: Actor, board_id: UUID, scene_id: UUID) -> str:
    with editing(actor, board_id) as board:
        scene = find_panel(board, scene_id).scene
        board.scenes.filter(number__gt=scene.number).update(number=F("number") - 1)
        scene.delete()
    return f"Removed scene {scene.number}. Its stills and clips stay in the library."


def upload_still(actor: Actor, board_id: UUID, scene_id: UUID, file: "UploadedFile[bytes]") -> Scene:
    """A retouched picture becomes the scene's current take, and a version of the still that it replaces."""
    board = board_to_edit(actor, board_id)
    still = find_panel(board, scene_id).still
    asset = store_upload(actor, board.project_id, file, version_of=still.asset if still else None, field=STILL)
    return change_scene(actor, board_id, scene_id, {"still": asset.uuid})


def _move(scene: Scene, to: int) -> None:
    scenes = scene.board.scenes
    count = scenes.count()
    if not 0 < to <= count:
        raise Invalid({"number": f"Give a number from 1 to {count}."})
    passed = scenes.filter(number__range=sorted([scene.number, to]))
    passed.update(number=F("number") + (1 if to < scene.number else -1))
    scene.number = to


def _choose(actor: Actor, panel: Panel, kind: Kind, asset_id: UUID) -> None:
    asset, track = find_asset(actor, asset_id), panel.track(kind)
    take = next((result for result in track.results if result.asset == asset), None)
    if kind == Kind.CLIP and take not in panel.fitting_clips:
        raise Invalid({"clip": "Choose a clip that was made from this scene’s current still."})
    if not take:
        _adopt(panel.scene, asset)
    chosen = {"asset": asset, "after": track.latest_job.pk if track.latest_job else 0}
    Choice.objects.update_or_create(scene=panel.scene, kind=kind, defaults=chosen)


def _adopt(scene: Scene, asset: Asset) -> None:
    """Any picture of the project can become a take."""
    if asset.project_id != scene.board.project_id:
        raise Invalid({"still": "That picture belongs to another project. Upload it here to use it."})
    if fault := fault_in(STILL, asset):
        raise Invalid({"still": fault})
    Take.objects.create(scene=scene, kind=Kind.STILL, upload=asset)
