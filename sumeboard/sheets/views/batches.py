from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from jobs.actions.batches import find_batch
from sumeboard.accounts.actor import Actor


@login_required
def batches(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")


@login_required
def page(request: HttpRequest, batch_id: UUID) -> HttpResponse:
    return render(request, "base.html", {"batch": find_batch(Actor.of(request), batch_id)})
