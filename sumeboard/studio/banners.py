from django.http import HttpRequest
from django.template.loader import render_to_string

from jobs.actions.notices import notices
from sumeboard.accounts.actor import Actor
from sumeboard.web.live import Region


def banners(request: HttpRequest) -> Region:
    """Every signed-in page shows these, so every refresh view includes them."""
    current = notices(Actor.of(request))
    return Region.of_one("banners", current, lambda: render_to_string("studio/banners.html", {"notices": current}))
