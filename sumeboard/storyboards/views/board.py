"""A storyboard's own page, and what it hands over."""

from collections.abc import Sequence
from functools import cached_property
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from jobs.actions.create import fingerprint_of
from sumeboard.accounts.actor import Actor
from sumeboard.review.models import Remark
from sumeboard.sheets.progress import progress_of
from sumeboard.shell import shell_regions
from sumeboard.storyboards.actions import delivery
from sumeboard.storyboards.actions.boards import find_board, may_edit
from sumeboard.storyboards.changes import facts_of
from sumeboard.storyboards.forms import ShotsForm
from sumeboard.storyboards.panels import Tally, panels_of
from sumeboard.storyboards.views.boards import references_of
from sumeboard.web.live import Region, changes, refresh_view


class LiveBoard:
    """The parts that keep themselves current. Its panels are built only if one of them has to be drawn."""

    def __init__(self, request: HttpRequest, board_id: UUID) -> None:
        self.request = request
        self.board = board = find_board(Actor.of(request), board_id)
        self.may_edit = may_edit(Actor.of(request), board)
        self.progress = progress_of([board.batch])[board.batch.pk] if board.batch else None
        self.versions = {
            str(scene_id): fingerprint_of(repr([board.ratio, self.may_edit, facts]))[:10]
            for scene_id, facts in facts_of(board.scenes.all()).items()
        }

    @cached_property
    def tally(self) -> Tally:
        return Tally(panels_of(self.board))

    @property
    def context(self) -> dict[str, object]:
        return {"board": self.board, "tally": self.tally, "may_edit": self.may_edit, "progress": self.progress}

    def summary(self) -> Region:
        return Region.of_one("summary", [self.progress, self.may_edit, self.versions], lambda: self._draw("summary"))

    def scenes(self) -> Region:
        """Unlike other regions' pieces these change places, which `storyboard.js` sees to."""
        return Region("scenes", self.versions, self._cards)

    def _cards(self, keys: Sequence[str]) -> dict[str, str]:
        panels = [panel for panel in self.tally.panels if str(panel.scene.pk) in keys]
        said = Remark.objects.filter(asset__in=[panel.shown.asset for panel in panels if panel.shown], user=None)
        latest = {remark.asset_id: remark for remark in said}
        # A scene that was removed just now is blank until the next refresh.
        cards = dict.fromkeys(keys, "")
        for panel in panels:
            remark = latest.get(panel.shown.asset.pk) if panel.shown else None
            cards[str(panel.scene.pk)] = self._draw("card", panel=panel, remark=remark)
        return cards

    def _draw(self, part: str, **more: object) -> str:
        return render_to_string(f"storyboards/board/{part}.html", self.context | more, self.request)


@login_required
@never_cache
@require_GET
def page(request: HttpRequest, board_id: UUID) -> HttpResponse:
    shown = LiveBoard(request, board_id)
    references = references_of(Actor.of(request), shown.board.references)
    more = {"summary": shown.summary(), "scenes": shown.scenes(), "references": references, "form": ShotsForm()}
    return render(request, "storyboards/board.html", shown.context | more)


@refresh_view
def refresh(request: HttpRequest, board_id: UUID) -> HttpResponse:
    shown = LiveBoard(request, board_id)
    regions = [*shell_regions(request), shown.summary(), shown.scenes()]
    return changes(request, regions, busy=bool(shown.progress and shown.progress.is_moving))


@login_required
@never_cache
@require_GET
def play(request: HttpRequest, board_id: UUID) -> HttpResponse:
    board = find_board(Actor.of(request), board_id)
    return render(request, "storyboards/play.html", {"board": board, "tally": Tally(panels_of(board))})


@login_required
@never_cache
@require_GET
def paper(request: HttpRequest, board_id: UUID) -> HttpResponse:
    panels = panels_of(board := find_board(Actor.of(request), board_id))
    context = {"board": board, "tally": Tally(panels), "record": delivery.sign_offs(panels)}
    return render(request, "storyboards/paper.html", context)


@login_required
@require_GET
def archive(request: HttpRequest, board_id: UUID) -> HttpResponse:
    return delivery.zip_of(Actor.of(request), board_id).response(request)
