from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET, require_http_methods

from sumeboard.accounts.actor import Actor
from sumeboard.library.actions import downloads
from sumeboard.library.conversion import Format
from sumeboard.library.filters import Filters
from sumeboard.library.views.parts import selected
from sumeboard.web.problems import Invalid, Problem


@login_required
@require_GET
def converted(request: HttpRequest, asset_id: UUID, format: Format) -> HttpResponse:
    return downloads.converted(Actor.of(request), asset_id, format).response(request)


@login_required
@require_http_methods(["GET", "POST"])
def archive(request: HttpRequest) -> HttpResponse:
    """Of the items named as `asset`, or else of the filter in the query. A long selection is better posted."""
    actor = Actor.of(request)
    given = request.POST if request.method == "POST" else request.GET
    format = _format(given.get("format", ""))
    if asset_ids := selected(given):
        return downloads.zip_of_selection(actor, asset_ids, format).response(request)
    if request.method == "POST":
        raise Problem("Select the items to download first.")
    return downloads.zip_of_filter(actor, Filters(given), format).response(request)


def _format(name: str) -> Format | None:
    try:
        return Format(name) if name else None
    except ValueError:
        raise Invalid({"format": "Give png or jpeg, or nothing for the originals."}) from None
