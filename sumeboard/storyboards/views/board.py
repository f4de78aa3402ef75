"""A storyboard's own page, and what it hands over."""

from collections.abc import Sequence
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
from sumeboard.storyboards.forms import ShotsForm
from sumeboard.storyboards.panels import Tally, panels_of
from sumeboard.storyboards.views.boards import references_of
from sumeboard.web.live import Region, changes


class BoardPage:
    def __init__(self, request: HttpRequest, board_id: UUID) -> None:
        self.request = request
        self.board = find_board(Actor.of(request), board_id)
        self.panels = panels_of(self.board)
        self.context = {
            "board": self.board,
            "tally": Tally(self.panels),
            "may_edit": may_edit(Actor.of(request), self.board),
        }

    def summary(self) -> Region:
        batch = self.board.batch
        progress = progress_of([batch])[batch.pk] if batch else None
        return Region.of_one(
            "summary",
            [progress, self.context["may_edit"], [panel.facts for panel in self.panels]],
            lambda: self._draw("summary", progress=progress),
        )

    def scenes(self) -> Region:
        """Unlike other regions' pieces these change places, which `storyboard.js` sees to."""
        panels = {str(panel.scene.pk): panel for panel in self.panels}
        shown = {key: panel.shown.asset.pk for key, panel in panels.items() if panel.shown}
        latest = {remark.asset_id: remark for remark in Remark.objects.filter(asset__in=shown.values(), user=None)}
        remarks = {key: latest.get(asset_id) for key, asset_id in shown.items()}
        shared = [self.board.ratio, self.context["may_edit"]]

        def draw(keys: Sequence[str]) -> dict[str, str]:
            return {key: self._draw("card", panel=panels[key], remark=remarks.get(key)) for key in keys}

        versions = {key: repr([shared, panel.facts, remarks.get(key)]) for key, panel in panels.items()}
        return Region("scenes", {key: fingerprint_of(facts)[:10] for key, facts in versions.items()}, draw)

    def _draw(self, part: str, **more: object) -> str:
        return render_to_string(f"storyboards/board/{part}.html", self.context | more, self.request)


@login_required
@never_cache
@require_GET
def page(request: HttpRequest, board_id: UUID) -> HttpResponse:
    shown = BoardPage(request, board_id)
    references = references_of(Actor.of(request), shown.board.references)
    more = {"summary": shown.summary(), "scenes": shown.scenes(), "references": references, "form": ShotsForm()}
    return render(request, "storyboards/board.html", shown.context | more)


@login_required
@require_GET
def refresh(request: HttpRequest, board_id: UUID) -> HttpResponse:
    shown = BoardPage(request, board_id)
    regions = [*shell_regions(request), shown.summary(), shown.scenes()]
    return changes(request, regions, busy=any(panel.is_busy for panel in shown.panels))


@login_required
@never_cache
@require_GET
def play(request: HttpRequest, board_id: UUID) -> HttpResponse:
    return render(request, "storyboards/play.html", BoardPage(request, board_id).context)


@login_required
@never_cache
@require_GET
def paper(request: HttpRequest, board_id: UUID) -> HttpResponse:
    shown = BoardPage(request, board_id)
    return render(request, "storyboards/paper.html", shown.context | {"record": delivery.sign_offs(shown.panels)})


@login_required
@require_GET
def archive(request: HttpRequest, board_id: UUID) -> HttpResponse:
    return delivery.zip_of(Actor.of(request), board_id).response(request)
