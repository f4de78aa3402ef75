"""The list of storyboards, and making, changing and deleting one."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from jobs.actions.access import project_to_bill
from jobs.actions.references import find_referenced
from jobs.actions.validate import HANDLE
from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.switcher import current_project
from sumeboard.storyboards import shot_lists
from sumeboard.storyboards.actions import boards
from sumeboard.storyboards.forms import BoardForm, NewBoardForm
from sumeboard.storyboards.models import Storyboard
from sumeboard.storyboards.panels import Tally, panels_by_board
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.paging import page_of
from sumeboard.web.replies import overlay, saved

PAGE_SIZE = 12
COVERS = 3


@login_required
@never_cache
@require_GET
def listing(request: HttpRequest) -> HttpResponse:
    project = current_project(actor := Actor.of(request))
    visible = Storyboard.objects.visible_to(actor).filter(project=project).select_related("user")
    page = page_of(request, visible, PAGE_SIZE)
    panels = panels_by_board(page.rows)
    context = {
        "project": project,
        "boards": [
            (board, Tally(panels[board.pk]), [panel.still for panel in panels[board.pk] if panel.still][:COVERS])
            for board in page.rows
        ],
        "page": page,
        "may_create": project in actor.billable_projects(),
    }
    return render(request, "storyboards/list.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    actor, form = Actor.of(request), NewBoardForm(request.POST or None)
    handles = request.POST.getlist("references")
    if form.is_valid():
        given: dict[str, Any] = form.cleaned_data | {"references": handles}
        with faults_shown_on(form):
            return redirect(boards.create_board(actor, given["project"], given, shot_lists.read(given["shots"])))
    current = current_project(actor)
    named = form.cleaned_data.get("project") if form.is_bound else None
    project = project_to_bill(actor, named or (current.pk if current else None))
    return _form_page(request, form, handles, project=project)


@login_required
@require_http_methods(["GET", "POST"])
def settings(request: HttpRequest, board_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    board = boards.board_to_edit(actor, board_id)
    form = BoardForm(request.POST or None, initial=vars(board))
    handles = request.POST.getlist("references") if form.is_bound else board.references
    if form.is_valid():
        with faults_shown_on(form):
            boards.change_board(actor, board_id, form.cleaned_data | {"references": handles})
            return saved(request, "Saved. It applies to what is made from now on.", "storyboard", board_id)
    may_delete = actor.has(boards.role_to_delete(actor, board), board.project_id)
    return _form_page(request, form, handles, project=board.project, board=board, may_delete=may_delete)


@login_required
@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, board_id: UUID) -> HttpResponse:
    if request.method == "POST":
        return saved(request, boards.delete_board(Actor.of(request), board_id), "storyboards")
    board = boards.board_to_edit(Actor.of(request), board_id)
    return overlay(request, "storyboards/delete.html", {"board": board, "back": board.get_absolute_url()})


def references_of(actor: Actor, handles: Sequence[str]) -> list[Asset]:
    named = (handle for handle in handles[: boards.MOST_REFERENCES] if HANDLE.fullmatch(handle))
    return [asset for handle in named if (asset := find_referenced(actor, handle))]


def _form_page(request: HttpRequest, form: forms.Form, handles: Sequence[str], **more: Any) -> HttpResponse:
    context = {"form": form, "field": boards.REFERENCES, "assets": references_of(Actor.of(request), handles), **more}
    return render(request, "storyboards/form.html", context, status=422 if form.errors else 200)
