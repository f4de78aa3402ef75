"""Keeps a page current with one request, answered by 204 or only what changed.

A page prints its `Region`s and names a refresh URL, whose view hands the same regions to `changes`. `live.js` reports
which version of each piece it shows, so the server remembers nothing and a lost answer is repaired by the next one.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self, TypeVar

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_GET
from django_htmx.http import trigger_client_event

from sumeboard.web.snapshots import snapshot

View = TypeVar("View", bound=Callable[..., HttpResponse])

BUSY_SECONDS = 1
IDLE_SECONDS = 5

SHOWN_PIECE = re.compile(r"([\w-]{1,64})\.([\w-]{1,64})", re.ASCII)


@dataclass(frozen=True)
class Region:
    """A part of a page whose pieces come, change and go, but never change places."""

    name: str
    versions: Mapping[str, str]
    """Each piece's key and version, in the order shown. This much should be cheap to find."""
    render: Callable[[Sequence[str]], Mapping[str, str]]
    """The HTML of the pieces with these keys. An unchanged refresh never calls it."""

    @classmethod
    def of_one(cls, name: str, facts: object, render: Callable[[], str]) -> Self:
        """A single piece, drawn again whenever the `repr` of `facts` changes."""
        version = hashlib.blake2s(repr(facts).encode(), digest_size=5).hexdigest()
        return cls(name, {"all": version}, lambda keys: {"all": render()})

    def __str__(self) -> str:
        html = self.render(list(self.versions))
        pieces = "".join(self._piece(key, html[key]) for key in self.versions)
        return format_html('<div id="{}" data-region>{}</div>', self.name, mark_safe(pieces))

    def swaps(self, shown: Mapping[str, str]) -> Iterator[str]:
        """The out-of-band swaps that bring a page which shows these versions up to date."""
        stale = [key for key, version in self.versions.items() if shown.get(key) != version]
        html = self.render(stale) if stale else {}
        for key in shown.keys() - self.versions.keys():
            yield format_html('<div id="{}-{}" hx-swap-oob="delete"></div>', self.name, key)
        place = f"afterbegin:#{self.name}"
        for key in self.versions:
            if key not in shown:
                yield format_html('<div hx-swap-oob="{}">{}</div>', place, self._piece(key, html[key]))
            elif key in html:
                yield self._piece(key, html[key], morph=True)
            place = f"afterend:#{self.name}-{key}"

    def _piece(self, key: str, html: str, *, morph: bool = False) -> str:
        swap = mark_safe(' hx-swap-oob="morph"') if morph else ""
        piece = '<div id="{0}-{1}" data-key="{1}" data-version="{2}"{3}>{4}</div>'
        return format_html(piece, self.name, key, self.versions[key], swap, html)


def refresh_view(view: View) -> View:
    """For a view that answers with `changes`. It reads one moment of the database.

    Otherwise a piece could be drawn newer than its version, and would stay wrong if it were then changed back.
    """
    return login_required(require_GET(snapshot()(view)))


def changes(
    request: HttpRequest, regions: Sequence[Region], *, busy: bool = False, clocks: Mapping[str, datetime] | None = None
) -> HttpResponse:
    """The answer to a refresh. `clocks` resets `<time>` elements by id, for times that change too often to redraw."""
    html = "".join(
        swap for region in regions for swap in region.swaps(dict(SHOWN_PIECE.findall(request.GET.get(region.name, ""))))
    )
    response = HttpResponse(html, status=200 if html else 204)
    add_never_cache_headers(response)
    pulse = {
        "now": timezone.now(),
        "again_in": BUSY_SECONDS if busy else IDLE_SECONDS,
        "clocks": {name: int(moment.timestamp()) for name, moment in (clocks or {}).items()},
    }
    return trigger_client_event(response, "pulse", pulse)
