"""What a storyboard's review link shows."""

from django.db.models import Q

from jobs.models import Asset
from sumeboard.review.sources import Entry
from sumeboard.storyboards.models import Scene, Take
from sumeboard.storyboards.panels import Panel, panels_for


def entries(board_id: int) -> list[Entry]:
    """One result a scene, so that a guest's count is of scenes."""
    return [_entry(panel) for panel in panels_for(Scene.objects.filter(board=board_id)) if panel.still]


def includes(board_id: int, asset: Asset) -> bool:
    takes = Take.objects.filter(Q(upload=asset) | Q(item__jobs__assets=asset), scene__board=board_id)
    panels = panels_for(Scene.objects.filter(pk__in=takes.values("scene")))
    return any(_entry(panel).asset == asset for panel in panels if panel.still)


def _entry(panel: Panel) -> Entry:
    """Guests get only our own copies, so the still stays until its clip has been copied."""
    current = [result.asset for result in panel.current]
    shown = current[-1] if current[-1].archived else current[0]
    caption = ": ".join(filter(None, [str(panel.scene), panel.scene.caption]))
    return Entry(shown, caption, other_takes=[result.asset.pk for result in panel.history if result.asset != shown])
