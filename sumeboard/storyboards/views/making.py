"""Generate stills, Animate approved and Redo. The price is on the button, so pressing it agrees to that price."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from jobs.actions.access import project_to_bill
from jobs.actions.budgets import tightest
from jobs.actions.create import Created
from sumeboard.accounts.actor import Actor
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.planning.previews import Cost, free_balance
from sumeboard.sheets.views.making.checkout import Checkout
from sumeboard.shell.paying import UNKNOWN
from sumeboard.storyboards import orders
from sumeboard.storyboards.actions import making
from sumeboard.storyboards.actions.boards import find_board
from sumeboard.storyboards.forms import ModelChoice, PressForm, SceneForm
from sumeboard.storyboards.models import Kind, Storyboard
from sumeboard.storyboards.panels import Panel
from sumeboard.storyboards.rules import SCENE_FIELDS
from sumeboard.web.forms import cleaned
from sumeboard.web.problems import Conflict, Invalid
from sumeboard.web.replies import done, saved

VERBS = {Kind.STILL: "Generate", Kind.CLIP: "Animate"}
NO_MODEL = "None of the models on offer can do this. An administrator can switch more on."


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def order(request: HttpRequest, board_id: UUID, kind: Kind) -> HttpResponse:
    actor, given = Actor.of(request), request.POST or request.GET
    board = find_board(actor, board_id)
    project_to_bill(actor, board.project_id)
    choice = ModelChoice(board, kind, given.dict())
    if request.POST.get("agreed") and "reprice" not in given:
        return saved(request, _said(_pay(request, board, choice.wish()), kind), "storyboard", board_id)

    context = {"board": board, "kind": kind, "choice": choice, **_offer(actor, board, choice, choice.wish())}
    if offer := context.get("offer"):
        context |= {"checkout": _checkout(request, board, offer), "takes_ratio": orders.takes_ratio(offer.model)}
    return render(request, "storyboards/order.html", context)


@login_required
@require_POST
def redo(request: HttpRequest, board_id: UUID, scene_id: UUID) -> HttpResponse:
    board, given = find_board(Actor.of(request), board_id), cleaned(SceneForm(request.POST))
    choice = ModelChoice(board, _kind(request.POST.dict()), request.POST.dict())
    created = _pay(request, board, choice.wish(scene_id, {name: given[name] for name in given.keys() & SCENE_FIELDS}))
    return done(request, _said(created, choice.kind), then=reverse("scene", args=[board_id, scene_id]), level="success")


def redo_offer(actor: Actor, panel: Panel, given: dict[str, Any]) -> dict[str, Any]:
    """What `storyboards/scene/redo.html` shows. Of the scene's own form, only the length changes a price."""
    board, length = panel.scene.board, SceneForm({"seconds": given.get("seconds")})
    clip = panel.clip if panel.is_animated else None
    usual = Kind.CLIP if clip and clip.decision and not clip.is_approved else Kind.STILL
    choice = ModelChoice(board, _kind({"kind": usual} | given), given)
    return {
        "choice": choice,
        "standing": tightest(actor, board.project_id),
        "verb": f"{'Redo' if panel.track(choice.kind).results else 'Make'} the {choice.kind}",
        **_offer(actor, board, choice, choice.wish(panel.scene.uuid, length.cleaned_data if length.is_valid() else {})),
    }


def _kind(given: dict[str, Any]) -> Kind:
    return Kind.CLIP if given.get("kind") == Kind.CLIP else Kind.STILL


def _offer(actor: Actor, board: Storyboard, choice: ModelChoice, wish: making.Wish) -> dict[str, Any]:
    if not choice.model:
        return {"obstacle": NO_MODEL}
    try:
        offer = making.offer(actor, board.uuid, wish)
    except (Conflict, Invalid) as refusal:
        return {"obstacle": refusal.message}
    return {"offer": offer, "price": UNKNOWN if offer.micros is None else str(offer.micros)}


def _checkout(request: HttpRequest, board: Storyboard, offer: making.Offer) -> Checkout:
    actor, kind, count = Actor.of(request), offer.wish.kind, len(offer.lines)
    flagged = [str(line.panel.scene.number) for line in offer.lines if line.faults]
    which = f"scene{pluralize(len(flagged))} {', '.join(flagged)}"
    figures = f"{count} {kind}{pluralize(count)}"
    if kind == Kind.CLIP:
        figures += f", {sum(line.panel.scene.seconds for line in offer.lines)} s"
    cost = Cost(
        to_make=0 if flagged else count,
        total_micros=offer.micros,
        reserved_micros=sum(line.priced.reserved_micros for line in offer.lines if line.priced),
        budget=tightest(actor, board.project_id),
        free_balance_micros=free_balance(actor),
    )
    return Checkout(
        project=board.project,
        cost=cost,
        figures=figures,
        verb=f"{VERBS[kind]} {count}{' at an unknown price' if offer.micros is None else ''}",
        url=request.path,
        obstacle=f"Change what is flagged in {which}, or choose another model." if flagged else "",
    )


def _pay(request: HttpRequest, board: Storyboard, wish: making.Wish) -> Created:
    shown = cleaned(form := PressForm(request.POST))["shown"]
    payment = Payment(f"{form.idempotency_key()}-{wish.purpose[:16]}", form.max_micros, form.consent)
    return making.run(Actor.of(request), board.uuid, wish, payment, shown=shown)


def _said(created: Created, kind: Kind) -> str:
    count = created.jobs.count()
    return "That was already started." if created.repeated else f"Making {count} {kind}{pluralize(count)}."
