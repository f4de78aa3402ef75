"""The Share dialog."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import reswap, retarget

from sumeboard.accounts.actor import Actor
from sumeboard.library.views.parts import selected
from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.review.forms import TermsForm
from sumeboard.review.models import Brand
from sumeboard.review.progress import Progress
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.paging import whole_number
from sumeboard.web.replies import overlay

EARLIER_LINKS_SHOWN = 3


@login_required
@require_http_methods(["GET", "POST"])
@never_cache
def dialog(request: HttpRequest) -> HttpResponse:
    """For `kind` and `source`, or for the items named as `asset`. The selection bar posts those, as they are many."""
    source = _source(Actor.of(request), request.POST if request.method == "POST" else request.GET)
    response = _ask(request, source, TermsForm(initial={"title": source.title}))
    return reswap(retarget(response, "#dialog"), "innerHTML")


@login_required
@require_POST
def make(request: HttpRequest) -> HttpResponse:
    actor, form = Actor.of(request), TermsForm(request.POST)
    source = _source(actor, request.POST)
    if form.is_valid():
        with faults_shown_on(form):
            link = links.share(actor, source, form.terms)
            context = {"link": link, "progress": Progress(link), "unbranded": Brand.current().is_blank}
            return overlay(request, "review/shared.html", context)
    return _ask(request, source, form)


def _source(actor: Actor, given: QueryDict) -> sources.Source:
    if "kind" in given:
        return sources.find(actor, given.get("kind", ""), pk=whole_number(given.get("source", "")) or 0)
    return sources.selection(actor, selected(given))


def _ask(request: HttpRequest, source: sources.Source, form: TermsForm) -> HttpResponse:
    earlier = links.open_links_to(Actor.of(request), source)[:EARLIER_LINKS_SHOWN]
    return overlay(request, "review/share.html", {"source": source, "form": form, "earlier": earlier})
