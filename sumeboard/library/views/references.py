"""The server's half of the reference field: a tile for each file that is dropped or picked, and the picker."""

from typing import Any, get_args

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from jobs.actions.files import find_asset
from jobs.models import Asset
from jobs.sume.catalog.specs import Field, Media
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.attach import attach
from sumeboard.library.actions.uploads import store_upload
from sumeboard.library.filters import Filters
from sumeboard.library.views.uploads import sent_files, takes_files
from sumeboard.web.forms import RowId, cleaned
from sumeboard.web.paging import page_of

PAGE_SIZE = 30


class FieldForm(forms.Form):
    name = forms.CharField(max_length=200)
    kind = forms.ChoiceField(required=False, choices=[(media, media) for media in get_args(Media)])


class DropForm(FieldForm):
    project = RowId()


class PickForm(FieldForm):
    asset = forms.UUIDField()


@takes_files
def drop(request: HttpRequest) -> HttpResponse:
    given = cleaned(DropForm(request.POST))
    asset = store_upload(Actor.of(request), given["project"], sent_files(request)[0], field=_field(given))
    return _attached(request, asset, given)


@login_required
@require_POST
def pick(request: HttpRequest) -> HttpResponse:
    given = cleaned(PickForm(request.POST))
    return _attached(request, find_asset(Actor.of(request), given["asset"]), given)


@login_required
@require_safe
def picker(request: HttpRequest) -> HttpResponse:
    """The whole dialog, or just a page of it for a search or for "Show more"."""
    filters = Filters(request.GET)
    page = page_of(request, filters.assets(Actor.of(request)).select_related("job"), PAGE_SIZE)
    context = {"assets": page.rows, "before": page.older, "chosen": filters.chosen}
    part = "choices" if page.before or "q" in request.GET else "picker"
    return render(request, f"library/references/{part}.html", context)


def _field(given: dict[str, Any]) -> Field:
    return Field(given["name"], given["name"], "media", media=given["kind"] or None)


def _attached(request: HttpRequest, asset: Asset, given: dict[str, Any]) -> HttpResponse:
    attach(Actor.of(request), asset, _field(given))
    return render(request, "library/references/tile.html", {"asset": asset, "name": given["name"]})
