from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.timezone import localtime

from sumeboard.accounts.actor import Actor
from sumeboard.library.zips import Archive, Entry
from sumeboard.review.models import Decision
from sumeboard.storyboards.actions.boards import find_board
from sumeboard.storyboards.models import Scene
from sumeboard.storyboards.panels import Panel, Result, panels_of
from sumeboard.web.problems import Conflict

LONGEST_CAPTION = 60


@dataclass(frozen=True)
class SignOff:
    """A decision, and the exact result that it was about."""

    scene: Scene
    result: Result
    decision: Decision
    stands: bool
    """It is the last word on a take that is still in use."""


def sign_offs(panels: Sequence[Panel]) -> list[SignOff]:
    """Every decision on any take, by scene and then by time."""
    results = [(panel, result) for panel in panels for result in panel.history]
    made = Decision.objects.filter(asset__in=[result.asset for _, result in results]).select_related("recorded_by")
    by_asset = defaultdict[int, list[Decision]](list)
    for decision in made:
        by_asset[decision.asset_id].append(decision)
    record = [
        SignOff(panel.scene, result, decision, decision == result.decision and result in panel.current)
        for panel, result in results
        for decision in by_asset[result.asset.pk]
    ]
    return sorted(record, key=lambda line: (line.scene.number, line.decision.pk))


def zip_of(actor: Actor, board_id: UUID) -> Archive:
    """Each scene's current still and its clip, numbered in order. An out-of-date clip is left out."""
    board = find_board(actor, board_id)
    panels = panels_of(board)
    digits = max(2, len(str(len(panels))))
    if entries := [_entry(panel.scene, result, digits) for panel in panels for result in panel.current]:
        return Archive(board.name, entries)
    raise Conflict("No scene has a still yet.", code="nothing_to_deliver")


def _entry(scene: Scene, result: Result, digits: int) -> Entry:
    decision = result.decision
    details = {
        "scene": scene.number,
        "caption": scene.caption,
        "take": result.number,
        "seconds": scene.seconds,
        "decision": result.standing,
        "decided_by": decision.name if decision else "",
        "decided_at": localtime(decision.at).isoformat(timespec="seconds") if decision else "",
    }
    name = f"{scene.number:0{digits}} {scene.caption[:LONGEST_CAPTION]}".strip()
    return Entry.of(result.asset, name=name, folder=f"{result.kind}s", details=details)
