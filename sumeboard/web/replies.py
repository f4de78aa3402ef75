"""How a button's view answers, with JavaScript and without."""

from typing import Literal

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event
from django_htmx.middleware import HtmxDetails

Level = Literal["info", "success", "warning"]


def done(request: HttpRequest, message: str, *, then: str, level: Level = "info") -> HttpResponse:
    """Says what an action did. With htmx the page stays and refreshes itself; without, the browser goes to `then`."""
    if not HtmxDetails(request):
        messages.add_message(request, messages.DEFAULT_LEVELS[level.upper()], message)
        return redirect(then)
    response = HttpResponse(status=204)
    trigger_client_event(response, "toast", {"message": message, "level": level})
    return trigger_client_event(response, "done")


def go_to(request: HttpRequest, url: str) -> HttpResponse:
    """Loads a whole page, even in answer to htmx."""
    return HttpResponseClientRedirect(url) if HtmxDetails(request) else redirect(url)


def saved(request: HttpRequest, message: str, page: str, *args: object) -> HttpResponse:
    """Says what changed, and loads `page` afresh, even from a dialog: such changes can alter the header too."""
    messages.success(request, message)
    return go_to(request, resolve_url(page, *args))


def overlay(request: HttpRequest, template: str, context: dict[str, object]) -> HttpResponse:
    """Renders a template that extends `frame`, as `web/question.html` does: bare for htmx, else as a page."""
    frame = "web/in_dialog.html" if HtmxDetails(request) else "web/on_page.html"
    return render(request, template, {**context, "frame": frame})
