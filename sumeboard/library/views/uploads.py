from collections.abc import Callable
from functools import wraps

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST
from django_htmx.middleware import HtmxDetails

from jobs.actions.files import find_asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.switcher import current_project
from sumeboard.library.actions.uploads import store_upload
from sumeboard.library.request_size import check_length
from sumeboard.web.forms import RowId, cleaned
from sumeboard.web.links import if_ours
from sumeboard.web.problems import Problem

View = Callable[[HttpRequest], HttpResponse]


def takes_files(view: View) -> View:
    """Puts off the CSRF check, which reads the body, until the sender and the body's length have been checked."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        check_length(request)
        return csrf_protect(view)(request)

    return csrf_exempt(login_required(require_POST(guarded)))


def sent_files(request: HttpRequest) -> "list[UploadedFile[bytes]]":
    if files := request.FILES.getlist("file"):
        return files
    raise Problem("Choose a file to upload.")


class UploadForm(forms.Form):
    project = RowId(required=False)
    version_of = forms.UUIDField(required=False)


@takes_files
def upload(request: HttpRequest) -> HttpResponse:
    """The page's script sends one file at a time. A plain form sends them all, and a bad one stops no other."""
    actor, given = Actor.of(request), cleaned(UploadForm(request.POST))
    version_of = find_asset(actor, given["version_of"]) if given["version_of"] else None
    project_id = given["project"]
    if not (version_of or project_id) and (project := current_project(actor)):
        project_id = project.pk

    files, refusals = sent_files(request), []
    for file in files:
        try:
            store_upload(actor, project_id, file, version_of=version_of)
        except Problem as problem:
            refusals.append(problem)

    if HtmxDetails(request):
        if refusals:
            raise refusals[0]
        return HttpResponse(status=204)
    if stored := len(files) - len(refusals):
        messages.success(request, f"Uploaded {stored} file{pluralize(stored)}.")
    for message in dict.fromkeys(problem.message for problem in refusals):
        messages.error(request, message)
    return redirect(if_ours(request, request.POST.get("next", ""), otherwise="/"))
