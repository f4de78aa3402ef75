from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import resolve_url
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails


def saved(request: HttpRequest, message: str, page: str, *args: object) -> HttpResponse:
    """Says what changed, and loads `page` afresh, even from a dialog: such changes can alter the header too."""
    messages.success(request, message)
    url = resolve_url(page, *args)
    return HttpResponseClientRedirect(url) if HtmxDetails(request) else HttpResponseRedirect(url)
