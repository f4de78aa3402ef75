"""The live parts of the shell around every signed-in page."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from jobs.actions.notices import notices
from sumeboard.accounts.actions.notices import MOST_COUNTED, count_unread
from sumeboard.accounts.actor import Actor
from sumeboard.web.live import Region


def shell_regions(request: HttpRequest) -> list[Region]:
    """Every refresh view includes these."""
    return [banners(request), unread(request)]


def banners(request: HttpRequest) -> Region:
    current = notices(Actor.of(request))
    return Region.of_one("banners", current, lambda: render_to_string("shell/banners.html", {"notices": current}))


def unread(request: HttpRequest) -> Region:
    count = count_unread(Actor.of(request))
    shown = f"{count - 1}+" if count == MOST_COUNTED else count
    return Region.of_one("unread", count, lambda: render_to_string("web/unread.html", {"count": shown}))
