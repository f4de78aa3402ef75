"""A scene's page, and the changes to scenes that cost nothing."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.middleware import HtmxDetails

from jobs import wording
from jobs.models import Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.library.views.uploads import sent_files, takes_files
from sumeboard.review import feedback
from sumeboard.review.views.faults import faults_in_words
from sumeboard.shell import shell_regions
from sumeboard.storyboards import shot_lists
from sumeboard.storyboards.actions import boards, scenes
from sumeboard.storyboards.changes import facts_of
from sumeboard.storyboards.forms import PressForm, SceneForm, ShotsForm
from sumeboard.storyboards.models import Kind, Storyboard
from sumeboard.storyboards.panels import Panel
from sumeboard.storyboards.views.making import redo_offer
from sumeboard.web.forms import cleaned
from sumeboard.web.live import Region, changes, refresh_view
from sumeboard.web.replies import done, overlay


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, board_id: UUID, scene_id: UUID) -> HttpResponse:
    """A post only asks for a redo's price."""
    actor, given = Actor.of(request), (request.POST or request.GET).dict()
    board = boards.find_board(actor, board_id)
    panel, regions = _live(request, board, scene_id)
    may_pay = board.project in actor.billable_projects()
    context = {"board": board, "panel": panel, "redo": redo_offer(actor, panel, given) if may_pay else None}
    if HtmxDetails(request) and may_pay:
        return render(request, "storyboards/scene/redo.html", context)
    neighbours = {scene.number - panel.scene.number: scene for scene in board.scenes.all()}
    more = {
        "count": len(neighbours),
        "previous": neighbours.get(-1),
        "next": neighbours.get(1),
        "regions": {region.name: region for region in regions},
        "may_edit": boards.may_edit(actor, board),
        "form": SceneForm(initial=vars(panel.scene) | request.POST.dict()),
        "press": PressForm()["press"],
    }
    return render(request, "storyboards/scene.html", context | more)


@refresh_view
def refresh(request: HttpRequest, board_id: UUID, scene_id: UUID) -> HttpResponse:
    panel, regions = _live(request, boards.find_board(Actor.of(request), board_id), scene_id)
    return changes(request, [*shell_regions(request), *regions], busy=panel.is_busy)


@login_required
@require_POST
def add(request: HttpRequest, board_id: UUID) -> HttpResponse:
    with faults_in_words():
        shots = shot_lists.read(cleaned(ShotsForm(request.POST))["shots"])
        added = boards.add_scenes(Actor.of(request), board_id, shots)
    said = f"Added {len(added)} scene{pluralize(len(added))}."
    return done(request, said, then=reverse("storyboard", args=[board_id]), level="success")


@login_required
@require_POST
def change(request: HttpRequest, board_id: UUID, scene_id: UUID) -> HttpResponse:
    given = cleaned(SceneForm(request.POST))
    scene = scenes.change_scene(Actor.of(request), board_id, scene_id, given)
    if "number" in given:
        return done(request, f"That is now scene {scene.number}.", then=scene.board.get_absolute_url())
    said = next((f"That is now the scene’s {kind}." for kind in Kind if kind in given), "Saved.")
    return done(request, said, then=scene.get_absolute_url(), level="success")


@login_required
@require_http_methods(["GET", "POST"])
def remove(request: HttpRequest, board_id: UUID, scene_id: UUID) -> HttpResponse:
    actor, back = Actor.of(request), reverse("storyboard", args=[board_id])
    if request.method == "POST":
        return done(request, scenes.remove_scene(actor, board_id, scene_id), then=back)
    panel = scenes.find_panel(boards.board_to_edit(actor, board_id), scene_id)
    return overlay(request, "storyboards/remove.html", {"panel": panel, "back": back})


# `takes_files` checks the token, once it has checked the body's length.
@csrf_exempt
def upload(request: HttpRequest, board_id: UUID, scene_id: UUID) -> HttpResponse:
    @takes_files
    def store(request: HttpRequest) -> HttpResponse:
        scene = scenes.upload_still(Actor.of(request), board_id, scene_id, sent_files(request)[0])
        return done(request, "Your upload is now the scene’s still.", then=scene.get_absolute_url(), level="success")

    return store(request)


def _live(request: HttpRequest, board: Storyboard, scene_id: UUID) -> tuple[Panel, list[Region]]:
    """The scene's own form is in neither region, so no refresh touches what is being typed there."""
    facts = facts_of(board.scenes.filter(uuid=scene_id))
    panel = scenes.find_panel(board, scene_id)
    context = {"board": board, "panel": panel, "may_edit": boards.may_edit(Actor.of(request), board)}
    loaded = feedback.load(Actor.of(request), [result.asset for result in panel.results])
    said = [(result, loaded[result.asset.pk]) for result in reversed(panel.results)]

    def stage() -> str:
        jobs = [(track, job) for track in panel.tracks if (job := track.under_way or track.failed)]
        workspace = Workspace.load()
        notes = [(track, job, wording.explanation(job, workspace)) for track, job in jobs]
        return render_to_string("storyboards/scene/stage.html", context | {"notes": notes}, request)

    def remarks() -> str:
        return render_to_string("storyboards/scene/feedback.html", context | {"said": said}, request)

    return panel, [
        Region.of_one("stage", facts, stage),
        Region.of_one("said", [facts, [one.version for _, one in said]], remarks),
    ]
