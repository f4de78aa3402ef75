from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction

from jobs.actions.access import project_to_bill
from jobs.actions.references import fault_in, find_referenced
from jobs.actions.validate import HANDLE
from jobs.models import Batch
from jobs.sume.catalog import Field
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.storyboards import rules
from sumeboard.storyboards.models import MOST_SCENES, Scene, Storyboard
from sumeboard.web.problems import Conflict, Invalid, NotFound

MOST_REFERENCES = 16
REFERENCES = Field(
    "references",
    "References",
    "media",
    media="image",
    many=True,
    max_count=MOST_REFERENCES,
    help="The character, the product or the look. Every still is given them, in this order.",
)


def find_board(actor: Actor, board_id: UUID) -> Storyboard:
    if board := Storyboard.objects.visible_to(actor).select_related("project", "batch").filter(uuid=board_id).first():
        return board
    raise NotFound("There is no such storyboard.")


def may_edit(actor: Actor, board: Storyboard) -> bool:
    return not board.project.archived_at and actor.has(Role.CREATOR, board.project_id)


def role_to_delete(actor: Actor, board: Storyboard) -> Role:
    return Role.CREATOR if board.user_id == actor.user.pk else Role.MANAGER


def board_to_edit(actor: Actor, board_id: UUID) -> Storyboard:
    board = find_board(actor, board_id)
    actor.require(Role.CREATOR, board.project_id)
    if board.project.archived_at:
        raise Conflict("This project is archived, so its storyboards cannot be changed.", code="project_archived")
    return board


@contextmanager
def editing(actor: Actor, board_id: UUID) -> Iterator[Storyboard]:
    """Keeps others from changing the board, its scenes or its takes until the block ends."""
    with transaction.atomic():
        Storyboard.objects.select_for_update().filter(uuid=board_id).first()
        yield board_to_edit(actor, board_id)


@transaction.atomic
def create_board(
    actor: Actor, project_id: int | None, values: Mapping[str, Any], scenes: Sequence[Scene]
) -> Storyboard:
    """`values` are any of name, ratio, style and references. It costs nothing."""
    board = Storyboard(project=project_to_bill(actor, project_id), user=actor.user)
    _save(actor, board, values)
    _append(board, scenes)
    return board


def change_board(actor: Actor, board_id: UUID, values: Mapping[str, Any]) -> Storyboard:
    """It applies to what is made from now on."""
    with editing(actor, board_id) as board:
        _save(actor, board, values)
        Batch.objects.filter(storyboard=board).update(name=board.name)
    return board


def add_scenes(actor: Actor, board_id: UUID, scenes: Sequence[Scene]) -> list[Scene]:
    with editing(actor, board_id) as board:
        return _append(board, scenes)


def delete_board(actor: Actor, board_id: UUID) -> str:
    with editing(actor, board_id) as board:
        actor.require(role_to_delete(actor, board), board.project_id)
        board.delete()
    return "Deleted. Its stills and clips stay in the library."


def _save(actor: Actor, board: Storyboard, values: Mapping[str, Any]) -> None:
    rules.apply(board, values)
    if "references" in values:
        board.references = _checked_references(actor, board, values["references"])
    board.save()


def _checked_references(actor: Actor, board: Storyboard, handles: Sequence[str]) -> list[str]:
    if len(handles) > MOST_REFERENCES:
        raise Invalid({"references": f"Give at most {MOST_REFERENCES}."})
    for handle in handles:
        asset = find_referenced(actor, handle) if HANDLE.fullmatch(handle) else None
        if asset and asset.project_id != board.project_id:
            raise Invalid({"references": "A reference belongs to another project. Upload it here to use it."})
        if fault := fault_in(REFERENCES, asset):
            raise Invalid({"references": fault})
    return list(dict.fromkeys(handles))


def _append(board: Storyboard, scenes: Sequence[Scene]) -> list[Scene]:
    count = board.scenes.count()
    if count + len(scenes) > MOST_SCENES:
        raise Invalid({"scenes": f"A storyboard holds {MOST_SCENES} scenes, and this one already has {count}."})
    for number, scene in enumerate(scenes, count + 1):
        scene.board, scene.number = board, number
        try:
            rules.check(scene)
        except Invalid as invalid:
            place = number - count - 1
            raise Invalid({f"scenes.{place}.{name}": fault for name, fault in invalid.fields.items()}) from None
    return Scene.objects.bulk_create(scenes)
