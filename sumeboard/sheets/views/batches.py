"""The list of batches, a batch's page, and its buttons that cost nothing."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from jobs.actions import batches as control
from jobs.actions.create import fingerprint_of
from jobs.models import Batch
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.switcher import current_project
from sumeboard.sheets.actions import running
from sumeboard.sheets.contact_sheet import ContactSheet, Show
from sumeboard.sheets.models import Version
from sumeboard.sheets.progress import activity_of, progress_of
from sumeboard.shell import shell_regions
from sumeboard.web.live import Region, changes, refresh_view
from sumeboard.web.paging import Page, page_of
from sumeboard.web.replies import done, overlay

PAGE_SIZE = 20
DRAFTS_SHOWN = 5


@login_required
@never_cache
@require_GET
def batches(request: HttpRequest) -> HttpResponse:
    actor, found = Actor.of(request), _listed(request)
    project = current_project(actor)
    drafts = Version.objects.visible_to(actor).filter(project=project, user=actor.user, sheet=None)
    context = {
        "drafts": drafts.defer("table", "recipe").order_by("-pk")[:DRAFTS_SHOWN],
        "project": project,
        "region": _list_region(found.rows),
        "older": found.older,
        "may_run": project in actor.billable_projects(),
    }
    return render(request, "sheets/running/list.html", context)


@refresh_view
def refresh_batches(request: HttpRequest) -> HttpResponse:
    return changes(request, [*shell_regions(request), _list_region(_listed(request).rows)])


@login_required
@never_cache
@require_GET
def page(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    sheet = ContactSheet(request, batch_id)
    versions = Version.objects.filter(sheet__batch=sheet.batch).select_related("user").defer("table", "recipe")
    context = {"sheet": sheet, "batch": sheet.batch, "versions": versions.order_by("-number"), "shows": Show.choices}
    return render(request, "sheets/running/batch.html", context)


@refresh_view
def refresh(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    sheet = ContactSheet(request, batch_id)
    return changes(request, [*shell_regions(request), *sheet.regions.values()], busy=sheet.is_busy)


@login_required
@require_POST
def pause(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    return done(request, control.pause_batch(Actor.of(request), batch_id), then=batch_url(batch_id))


@login_required
@require_POST
def resume(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    return done(request, control.resume_batch(Actor.of(request), batch_id), then=batch_url(batch_id))


@login_required
@require_http_methods(["GET", "POST"])
def cancel(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    if request.method == "POST":
        return done(request, control.cancel_batch(Actor.of(request), batch_id), then=batch_url(batch_id))
    actor = Actor.of(request)
    unsent = control.find_batch(actor, batch_id).jobs.unsent().controlled_by(actor)
    context = {"count": unsent.count(), "back": batch_url(batch_id)}
    return overlay(request, "sheets/running/cancel.html", context)


@login_required
@require_POST
def pick_all(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    count = running.pick_all_not_rejected(Actor.of(request), batch_id)
    return done(request, f"Picked {count:,} take{pluralize(count)}.", then=batch_url(batch_id), level="success")


def batch_url(batch_id: UUID) -> str:
    return reverse("batch", args=[batch_id])


def _listed(request: HttpRequest) -> Page[Batch]:
    actor = Actor.of(request)
    found = Batch.objects.visible_to(actor).filter(project=current_project(actor))
    return page_of(request, found.select_related("user"), PAGE_SIZE)


def _list_region(listed: Sequence[Batch]) -> Region:
    def draw(keys: Sequence[str]) -> dict[str, str]:
        stale = [batch for batch in listed if str(batch.pk) in keys]
        progress = progress_of(stale)
        return {
            str(batch.pk): render_to_string(
                "sheets/running/listed.html", {"batch": batch, "progress": progress[batch.pk]}
            )
            for batch in stale
        }

    activity = activity_of(listed)
    return Region("batches", {str(batch.pk): fingerprint_of(repr(activity[batch.pk]))[:10] for batch in listed}, draw)
