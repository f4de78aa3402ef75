"""The questions that the Library page asks: renaming and deleting a collection, and emptying the trash."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from sumeboard.accounts.actor import Actor
from sumeboard.library.actions import collections, trash
from sumeboard.library.filters import FileStatus
from sumeboard.web.problems import Invalid
from sumeboard.web.replies import done, go_to, overlay


class Confirmation(forms.Form):
    as_of = forms.DateTimeField()


@login_required
@require_http_methods(["GET", "POST"])
def edit_collection(request: HttpRequest, collection_id: int) -> HttpResponse:
    actor = Actor.of(request)
    collection = collections.find_collection(actor, collection_id)
    back = reverse("library", query={"collection": collection_id})
    if request.method == "GET":
        return overlay(request, "library/grid/edit_collection.html", {"collection": collection, "back": back})
    if "delete" in request.POST:
        collections.delete_collection(actor, collection_id)
        messages.success(request, f"Deleted “{collection}”. Its items are still in the library.")
        back = reverse("library", query={"project": collection.project_id})
    else:
        collections.rename_collection(actor, collection_id, request.POST.get("name", ""))
    return go_to(request, back)


@login_required
@require_http_methods(["GET", "POST"])
def empty_trash(request: HttpRequest, project_id: int) -> HttpResponse:
    actor = Actor.of(request)
    project = trash.project_to_empty(actor, project_id)
    back = reverse("library", query={"project": project_id, "status": FileStatus.TRASHED})
    if request.method == "GET":
        question = {"as_of": timezone.now(), "count": project.assets.in_trash().count(), "project": project}
        return overlay(request, "library/grid/empty_trash.html", {**question, "back": back})
    form = Confirmation(request.POST)
    if not form.is_valid():
        raise Invalid({"as_of": "Open Empty trash again, and confirm there."})
    removed, kept = trash.empty_trash(actor, project_id, as_of=form.cleaned_data["as_of"])
    message = f"Deleted {removed:,} item{pluralize(removed)} for good."
    if kept:
        message += f" Kept {kept:,} that an unfinished job still needs."
    return done(request, message, then=back, level="success")
