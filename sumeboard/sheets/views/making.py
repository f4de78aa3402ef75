from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sumeboard.accounts.actor import Actor
from sumeboard.sheets.models import Version


@login_required
def new(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")


@login_required
def draft(request: HttpRequest, version_id: UUID) -> HttpResponse:
    get_object_or_404(Version.objects.visible_to(Actor.of(request)), uuid=version_id)
    return render(request, "base.html")
