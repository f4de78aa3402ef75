"""All that the client's page loads, so that /review/ is the only path that has to be published."""

from pathlib import Path
from uuid import UUID

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from sumeboard.review import files, sources
from sumeboard.review.actions.guests import Guest, file_to_download
from sumeboard.review.models import Brand
from sumeboard.review.views.entrance import for_guests, public
from sumeboard.web.problems import NotFound

NOTHING_HERE = "There is nothing at this address. Check that you have the whole link."
STATIC_FILES = {
    "tokens.css": "css/tokens.css",
    "base.css": "css/base.css",
    "controls.css": "css/controls.css",
    "components.css": "css/components.css",
    "review.css": "css/review.css",
    "guest.css": "css/guest.css",
    "htmx.js": "django_htmx/htmx-2.min.js",
    "clock.js": "js/clock.js",
    "review.js": "js/review.js",
    "guest.js": "js/guest.js",
}


@for_guests
@require_safe
def file(request: HttpRequest, guest: Guest, asset_id: UUID, *, thumbnail: bool = False) -> HttpResponse:
    return files.serve(request, guest.link, sources.find_shown(guest.link, asset_id), thumbnail=thumbnail)


@for_guests
@require_safe
def download(request: HttpRequest, guest: Guest, asset_id: UUID) -> HttpResponse:
    return files.serve(request, guest.link, file_to_download(guest, asset_id), download=True)


@public
@require_safe
@cache_control(max_age=86_400)
def logo(request: HttpRequest) -> HttpResponse:
    if png := Brand.current().logo:
        return HttpResponse(bytes(png), content_type="image/png")
    raise NotFound(NOTHING_HERE)


@public
@require_safe
@gzip_page
@conditional_page
@cache_control(no_cache=True)
def static_file(request: HttpRequest, name: str) -> HttpResponse:
    if name not in STATIC_FILES:
        raise NotFound(NOTHING_HERE)
    path = Path(str(finders.find(STATIC_FILES[name])))
    return HttpResponse(path.read_bytes(), content_type="text/css" if path.suffix == ".css" else "text/javascript")


@public
def nothing(request: HttpRequest) -> HttpResponse:
    raise NotFound(NOTHING_HERE)
