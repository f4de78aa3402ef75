"""The Create page: the composer and the board."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.middleware import HtmxDetails

from jobs.actions.access import find_job
from jobs.actions.create import Created, create_jobs
from jobs.actions.quote import Order, quote
from sumeboard.accounts.actor import Actor
from sumeboard.studio import rows
from sumeboard.studio.board import PAGE_SIZE, Board
from sumeboard.studio.composer import Composer
from sumeboard.web.problems import NotFound, Problem
from sumeboard.web.replies import done

DRAFT = "composer"
VIEW = "board-view"


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def create(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _generate(request)
    if request.GET.get("view") in PAGE_SIZE:
        request.session[VIEW] = request.GET["view"]
    actor = Actor.of(request)
    return _page(request, Composer(actor, _reused(actor, request.GET.get("reuse")) or request.session.get(DRAFT, {})))


@login_required
@require_POST
def compose(request: HttpRequest) -> HttpResponse:
    """Fits the options to the chosen model, and prices them. It spends nothing."""
    actor = Actor.of(request)
    form = Composer(actor, request.POST)
    _keep_draft(request, form)
    price = _price(actor, form)
    if HtmxDetails(request):
        return render(request, "studio/composer/changed.html", {"form": form, **price})
    return _page(request, form, **price)


@login_required
@require_GET
def refresh(request: HttpRequest) -> HttpResponse:
    board = Board(request, request.GET.get("view", ""))
    return rows.refresh(request, board.glances, board.regions())


def started(request: HttpRequest, created: Created) -> HttpResponse:
    again = "That job had already started, so it was not sent twice. Press again for another."
    return done(request, again if created.repeated else "Started.", then="create", level="success")


def _generate(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    form = Composer(actor, request.POST, submitted=True)
    if form.is_valid():
        try:
            order = Order(form.cleaned_data["model"], form.input())
            created = create_jobs(actor, [order], key=form.idempotency_key(), project_id=form.cleaned_data["project"])
        except Problem as problem:
            form.refuse(problem)
        else:
            _keep_draft(request, form)
            return started(request, created)
    if HtmxDetails(request):
        return render(request, "studio/composer/refused.html", {"form": form})
    return _page(request, form)


def _page(request: HttpRequest, form: Composer, **context: object) -> HttpResponse:
    board = Board(request, request.session.get(VIEW, ""))
    return render(request, "studio/create.html", {"form": form, "board": board, **context})


def _keep_draft(request: HttpRequest, form: Composer) -> None:
    if request.session.get(DRAFT) != (values := form.values()):
        request.session[DRAFT] = values


def _reused(actor: Actor, job_id: str | None) -> Mapping[str, Any] | None:
    if job_id is None:
        return None
    try:
        return Composer.values_of(find_job(actor, UUID(job_id)))
    except ValueError:
        raise NotFound("There is no such job.") from None


def _price(actor: Actor, draft: Composer) -> dict[str, object]:
    # The prompt does not change the price, which is wanted before there is one.
    values = draft.values() | {
        "prompt": "Any prompt",
        "options_of": draft["model"].value(),
        "press": draft["press"].value(),
    }
    form = Composer(actor, values, submitted=True)
    if not form.is_valid():
        return {"price_note": "No price for these options" if form.spec else ""}
    try:
        [priced] = quote(actor, [Order(form.cleaned_data["model"], form.input())])
    except Problem:
        return {"price_note": "No price for these options"}
    return {"price_note": "Price unknown"} if priced.micros is None else {"price": priced}
