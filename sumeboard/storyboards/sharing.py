"""What a storyboard's review link shows."""

from sumeboard.review.sources import Entry
from sumeboard.storyboards.models import Storyboard
from sumeboard.storyboards.panels import Panel, panels_of


def entries(board_id: int) -> list[Entry]:
    """One result a scene, so that a guest's count is of scenes."""
    board = Storyboard.objects.filter(pk=board_id).first()
    return [_entry(panel) for panel in panels_of(board) if panel.still] if board else []


def _entry(panel: Panel) -> Entry:
    """Guests get only our own copies, so the still stays until its clip has been copied."""
    assets = [result.asset for result in panel.current]
    caption = ": ".join(filter(None, [str(panel.scene), panel.scene.caption]))
    return Entry(assets[-1] if assets[-1].archived else assets[0], caption)
