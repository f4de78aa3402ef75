"""The two forms in `review/feedback.html`."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.library.views.parts import part
from sumeboard.review import feedback
from sumeboard.review.actions import replies
from sumeboard.review.views.faults import faults_in_words
from sumeboard.web.live import Region
from sumeboard.web.replies import done


@login_required
@require_POST
def reply(request: HttpRequest, link_id: UUID, asset_id: UUID) -> HttpResponse:
    with faults_in_words():
        replies.reply(Actor.of(request), link_id, asset_id, request.POST.get("text", ""))
    return done(request, "The client can see your reply.", then=reverse("item", args=[asset_id]), level="success")


@login_required
@require_POST
def record(request: HttpRequest, asset_id: UUID) -> HttpResponse:
    name, note, approved = request.POST.get("name", ""), request.POST.get("note", ""), "changes" not in request.POST
    with faults_in_words():
        decision = replies.record_approval(Actor.of(request), asset_id, name=name, note=note, approved=approved)
    return done(request, f"Recorded: {decision}.", then=reverse("item", args=[asset_id]), level="success")


def feedback_region(request: HttpRequest, asset: Asset) -> Region:
    said = feedback.load(Actor.of(request), [asset])[asset.pk]
    return part(request, "client", "review/feedback.html", said.version, asset=asset, feedback=said)
