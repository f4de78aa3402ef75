"""Choosing a retouched upload as a cell's take."""

from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from sumeboard.accounts.actor import Actor
from sumeboard.library.views.uploads import sent_files, takes_files
from sumeboard.sheets.actions import running
from sumeboard.sheets.models import Item
from sumeboard.sheets.views.batches import batch_url
from sumeboard.web.forms import cleaned
from sumeboard.web.replies import done, overlay


class Choice(forms.Form):
    upload = forms.UUIDField(required=False)


@login_required
@require_http_methods(["GET", "POST"])
def choose(request: HttpRequest, batch_id: UUID, job_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    if request.method == "POST":
        running.choose_take(actor, batch_id, job_id, cleaned(Choice(request.POST))["upload"])
        return done(request, "That is now the cell’s take.", then=batch_url(batch_id), level="success")
    batch, job = running.find_result(actor, batch_id, job_id)
    context: dict[str, object] = {
        "batch": batch,
        "job": job,
        "uploads": running.retouches_of(job),
        "chosen": Item.objects.filter(job=job).values_list("retouched", flat=True).first(),
        "back": batch_url(batch_id),
    }
    return overlay(request, "sheets/running/takes.html", context)


# `takes_files` checks the token, once it has checked the body's length.
@csrf_exempt
def upload(request: HttpRequest, batch_id: UUID, job_id: UUID) -> HttpResponse:
    @takes_files
    def store(request: HttpRequest) -> HttpResponse:
        running.upload_take(Actor.of(request), batch_id, job_id, sent_files(request)[0])
        return done(request, "Your upload is now the cell’s take.", then=batch_url(batch_id), level="success")

    return store(request)
