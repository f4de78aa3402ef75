from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url

from sumeboard.web.replies import go_to


def saved(request: HttpRequest, message: str, page: str, *args: object) -> HttpResponse:
    """Says what changed, and loads `page` afresh, even from a dialog: such changes can alter the header too."""
    messages.success(request, message)
    return go_to(request, resolve_url(page, *args))
