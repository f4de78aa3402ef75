"""What belongs to every page: the banners, and the questions that they lead to."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from jobs.actions import restored
from jobs.actions.cancel import cancel_unsent
from jobs.actions.notices import pause
from jobs.actions.resume import resume_sending
from sumeboard.accounts.actor import Actor
from sumeboard.shell import shell_regions
from sumeboard.web.live import changes, refresh_view
from sumeboard.web.problems import Conflict
from sumeboard.web.replies import done, overlay


@refresh_view
def refresh(request: HttpRequest) -> HttpResponse:
    return changes(request, shell_regions(request))


@login_required
@require_http_methods(["GET", "POST"])
def resume(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    if not (paused := pause(actor)):
        # Also keeps a stale dialog from canceling work that someone else has resumed.
        raise Conflict("Sending is no longer paused.")
    if request.method == "GET":
        return overlay(request, "studio/resume.html", {"pause": paused, "back": reverse("create")})
    canceled = ""
    if "cancel_waiting" in request.POST and paused.may_resume:
        count = cancel_unsent(actor)
        canceled = f"Canceled {count:,} waiting job{pluralize(count)}, free of charge. "
    try:
        return done(request, canceled + resume_sending(actor), then="create", level="success")
    except Conflict as refusal:
        raise Conflict(canceled + refusal.message, code=refusal.code) from refusal


@login_required
@require_http_methods(["GET", "POST"])
def restored_jobs(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    if request.method == "POST":
        action = restored.send_held if request.POST.get("choice") == "send" else restored.cancel_held
        ticked = {name: name in request.POST for name in ("accept_charge", "even_if_unknown")}
        return done(request, action(actor, **ticked), then="create", level="success")
    if not (held := restored.held(actor)):
        raise Conflict(restored.NONE_HELD)
    return overlay(request, "studio/restored.html", {"held": held, "back": reverse("create")})
