"""What a button or a key does to the items posted as `asset`."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from sumeboard.accounts.actor import Actor
from sumeboard.library.actions import collections, verdicts
from sumeboard.library.actions import trash as trash_actions
from sumeboard.library.views.parts import selected
from sumeboard.web.links import if_ours
from sumeboard.web.replies import done


@login_required
@require_POST
def verdict(request: HttpRequest) -> HttpResponse:
    given = request.POST.get("verdict", "")
    count = verdicts.set_verdict(Actor.of(request), selected(request.POST), given)
    return _done(request, f"{given.capitalize() or 'Cleared the verdict on'} {_items(count)}.")


@login_required
@require_POST
def collect(request: HttpRequest) -> HttpResponse:
    added_to = collections.add_to_collection(Actor.of(request), selected(request.POST), request.POST.get("name", ""))
    return _done(request, f"Added to “{added_to[0]}”.")


@login_required
@require_POST
def uncollect(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = collections.remove_from_collection(Actor.of(request), selected(request.POST), collection_id)
    return _done(request, f"Removed from “{collection}”.")


@login_required
@require_POST
def trash(request: HttpRequest) -> HttpResponse:
    count = trash_actions.trash(Actor.of(request), selected(request.POST))
    return _done(request, f"Moved {_items(count)} to the trash.")


@login_required
@require_POST
def restore(request: HttpRequest) -> HttpResponse:
    count = trash_actions.restore(Actor.of(request), selected(request.POST))
    return _done(request, f"Restored {_items(count)}.")


def _items(count: int) -> str:
    return f"{count} item{pluralize(count)}"


def _done(request: HttpRequest, message: str) -> HttpResponse:
    back = if_ours(request, request.headers.get("Referer", ""), otherwise=reverse("library"))
    return done(request, message, then=back, level="success")
