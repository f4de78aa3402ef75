from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from jobs import serving
from jobs.actions.files import find_asset, retry_copy
from sumeboard.accounts.actor import Actor
from sumeboard.web.replies import done


@login_required
@require_safe
def file(request: HttpRequest, asset_id: UUID, *, thumbnail: bool = False, download: bool = False) -> HttpResponse:
    return serving.serve(request, find_asset(Actor.of(request), asset_id), thumbnail=thumbnail, download=download)


@login_required
@require_POST
def retry(request: HttpRequest, asset_id: UUID) -> HttpResponse:
    retry_copy(Actor.of(request), asset_id)
    return done(request, "Trying the copy again.", then=reverse("create"))
