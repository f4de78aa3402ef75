"""What concerns all of one person's jobs at once."""

from django.contrib.auth.decorators import login_required
from django.db.models import Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.text import Truncator
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from jobs.actions.new_prices import accept_new_prices, rise
from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.web.paging import whole_number
from sumeboard.web.problems import Conflict
from sumeboard.web.replies import done, overlay

MOST_WATCHED = 200
TITLE_LENGTH = 80


@login_required
@never_cache
@require_GET
def unfinished(request: HttpRequest) -> HttpResponse:
    """A title for each submission still under way. `finished.js` tells the person when one leaves this list."""
    actor = Actor.of(request)
    mine = Job.objects.visible_to(actor).unfinished().filter(user=actor.user)
    firsts = mine.values("submission").annotate(first=Min("pk")).order_by("submission").values("first")[:MOST_WATCHED]
    named = Job.objects.filter(pk__in=firsts).values_list("submission", "batch__name", "prompt", "model__name")
    return JsonResponse(
        {key: Truncator(batch or prompt or model).chars(TITLE_LENGTH) for key, batch, prompt, model in named}
    )


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def new_prices(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    if request.method == "POST":
        agreed = whole_number(request.POST.get("agreed", "")) or 0
        return done(request, accept_new_prices(actor, max_micros=agreed), then="create", level="success")
    if not (risen := rise(actor)):
        raise Conflict("No job of yours is held for its price.")
    return overlay(request, "studio/new_prices.html", {"rise": risen, "back": reverse("create")})
