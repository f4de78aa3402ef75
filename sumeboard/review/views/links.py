"""The team's pages about links."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.middleware import HtmxDetails

from sumeboard.accounts.actor import Actor
from sumeboard.library.views.parts import part
from sumeboard.review import feedback
from sumeboard.review.actions import links
from sumeboard.review.forms import ChangedTermsForm
from sumeboard.review.models import Link
from sumeboard.review.progress import Progress, Result
from sumeboard.shell import shell_regions
from sumeboard.web import live
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.links import if_ours
from sumeboard.web.paging import page_of
from sumeboard.web.replies import overlay, saved


@login_required
@require_GET
@never_cache
def listing(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    page = page_of(request, links.links(actor).prefetch_related("finishes"))
    return render(request, "review/links.html", {"page": page, "sharing_projects": links.sharing_projects(actor)})


@login_required
@require_GET
@never_cache
def page(request: HttpRequest, link_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    link = links.find_link(actor, link_id)
    progress = Progress(link)
    shown = progress.page(request.GET.get("page"))
    context = {
        "link": link,
        "page": shown,
        "may_change": link.project_id in links.sharing_projects(actor),
        "regions": {region.name: region for region in _regions(request, link, progress, list(shown))},
    }
    return render(request, "review/link.html", context)


@live.refresh_view
def refresh(request: HttpRequest, link_id: UUID) -> HttpResponse:
    link = links.find_link(Actor.of(request), link_id)
    progress = Progress(link)
    regions = _regions(request, link, progress, list(progress.page(request.GET.get("page"))))
    return live.changes(request, [*shell_regions(request), *regions])


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, link_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    link = links.link_to_change(actor, link_id)
    form = ChangedTermsForm(link, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with faults_shown_on(form):
            links.change(actor, link_id, form.terms)
            return saved(request, "Saved.", "link", link_id)
    return overlay(request, "review/edit.html", {"link": link, "form": form})


@login_required
@require_http_methods(["GET", "POST"])
def revoke(request: HttpRequest, link_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    link = links.link_to_change(actor, link_id)
    if request.method == "GET":
        return overlay(request, "review/revoke.html", {"link": link, "back": link.get_absolute_url()})
    links.revoke(actor, link_id)
    here = if_ours(request, HtmxDetails(request).current_url_abs_path or "", otherwise="links")
    return saved(request, f"Revoked “{link}”.", here)


def _regions(request: HttpRequest, link: Link, progress: Progress, shown: Sequence[Result]) -> list[live.Region]:
    said = feedback.load(Actor.of(request), [result.asset for result in shown], through=link)
    # The number is in the key, since a region's pieces may not change places and a storyboard's scenes may.
    results = {f"{result.number}-{result.asset.pk}": result for result in shown}

    def draw(keys: Sequence[str]) -> dict[str, str]:
        contexts = {key: {"result": results[key], "feedback": said[results[key].asset.pk]} for key in keys}
        return {key: render_to_string("review/result.html", context, request) for key, context in contexts.items()}

    finished = link.finishes.last()
    facts = (progress.summary, progress.on_their_way, finished and finished.pk)
    return [
        part(request, "progress", "review/progress.html", facts, progress=progress, finished=finished),
        live.Region("results", {key: said[result.asset.pk].version for key, result in results.items()}, draw),
    ]
