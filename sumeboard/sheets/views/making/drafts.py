"""Starting a draft, and the page on which it is worked on. Nothing here spends."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.middleware import HtmxDetails

from jobs.actions.access import project_to_bill
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.switcher import current_project
from sumeboard.library.actions.uploads import store_upload
from sumeboard.library.views.uploads import sent_files, takes_files
from sumeboard.sheets.actions import versions
from sumeboard.sheets.forms import PhotosForm, ProjectForm, StartForm, recipe_changes, typed_rows
from sumeboard.sheets.reading import TooLarge, Unreadable
from sumeboard.sheets.views.making.checkout import Checkout
from sumeboard.sheets.views.making.controls import Controls
from sumeboard.sheets.views.making.pilot import results
from sumeboard.sheets.views.making.rows import Listing
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import cleaned
from sumeboard.web.replies import go_to, overlay


@login_required
@require_safe
def new(request: HttpRequest) -> HttpResponse:
    return _new_page(request, StartForm(initial={"name": request.GET.get("name", "")}))


@csrf_exempt  # `takes_files` checks it, and that is where the body is first read.
def start(request: HttpRequest) -> HttpResponse:
    try:
        return _start(request)
    except RequestDataTooBig as error:
        raise TooLarge("That is too much to paste. Save it as a file, and choose that.") from error


@takes_files
def _start(request: HttpRequest) -> HttpResponse:
    form = StartForm(request.POST, request.FILES)
    if form.is_valid():
        given = form.cleaned_data
        try:
            with faults_shown_on(form):
                made = versions.start_draft(Actor.of(request), given["project"], form.source(), name=given["name"])
                return go_to(request, reverse("batch-draft", args=[made.uuid]))
        except Unreadable as problem:
            form.add_error(None, problem.message)
    if HtmxDetails(request):
        return render(request, "sheets/making/start_faults.html", {"form": form})
    return _new_page(request, form)


def _new_page(request: HttpRequest, form: StartForm) -> HttpResponse:
    actor = Actor.of(request)
    named, shown = cleaned(ProjectForm(request.POST or request.GET))["project"], current_project(actor)
    project = project_to_bill(actor, named or (shown.pk if shown else None))
    return render(request, "sheets/making/new.html", {"form": form, "project": project})


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def draft(request: HttpRequest, version_id: UUID) -> HttpResponse:
    """A version that has been run is shown too, unchangeable, so that the rest of a pilot can be run from it."""
    actor = Actor.of(request)
    if request.method == "POST":
        _save(request, version_id)
        if not HtmxDetails(request):
            return redirect(request.get_full_path())
    version, preview = versions.find_version(actor, version_id), versions.preview(actor, version_id)
    controls = Controls(actor, version, preview.plan)
    context = {
        "version": version,
        "preview": preview,
        "plan": preview.plan,
        "controls": controls,
        "listing": Listing(preview, request.GET, controls.in_prompt, typed_rows(request.POST)),
        "checkout": Checkout.of(version, preview),
    }
    if request.method == "POST":
        return render(request, "sheets/making/saved.html", context | {"redrawn": True})
    return render(request, "sheets/making/draft.html", context | {"pilot": results(actor, version_id)})


def _save(request: HttpRequest, version_id: UUID) -> None:
    actor = Actor.of(request)
    version = versions.find_version(actor, version_id)
    # The page of a version that has been run sends no recipe, and asks only for today's price.
    if "template" not in request.POST:
        return
    versions.update_draft(actor, version_id, **recipe_changes(request.POST, version))
    if "skip_faulty" in request.POST:
        versions.skip_faulty_rows(actor, version_id)


@takes_files
def add_photos(request: HttpRequest) -> HttpResponse:
    """The page's script sends one at a time, and a plain form all at once."""
    actor, version_id = Actor.of(request), cleaned(PhotosForm(request.POST))["draft"]
    project_id = versions.find_version(actor, version_id).project_id
    for file in sent_files(request):
        versions.add_photos(actor, version_id, {str(file.name): store_upload(actor, project_id, file)})
    return HttpResponse(status=204) if HtmxDetails(request) else redirect("batch-draft", version_id)


@login_required
@require_POST
def revise(request: HttpRequest, version_id: UUID) -> HttpResponse:
    return redirect("batch-draft", versions.revise(Actor.of(request), version_id).uuid)


@login_required
@require_http_methods(["GET", "POST"])
def discard(request: HttpRequest, version_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    version = versions.find_version(actor, version_id)
    if request.method == "GET":
        back = reverse("batch-draft", args=[version_id])
        return overlay(request, "sheets/making/discard.html", {"version": version, "back": back})
    versions.discard_draft(actor, version_id)
    messages.info(request, f"Discarded the draft of “{version.name}”.")
    return go_to(request, reverse("batches"))
