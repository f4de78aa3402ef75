"""What every page needs and no view should have to remember."""

import sys
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render, resolve_url
from django.template.loader import render_to_string
from django.utils.cache import patch_vary_headers
from django.views import defaults
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from sumeboard.web.links import if_ours
from sumeboard.web.problems import DatabaseUnavailable, Problem, fault_of

CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'self'",
        # A result shows from Sume's media host until our own copy has arrived.
        "img-src 'self' data: https: {media}",
        "media-src 'self' https: {media}",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
HEADINGS = {403: "Not allowed", 404: "Not found"}
# A person has no key to think of: the form keeps it.
OUTAGE = "The database is busy or cannot be reached. Try again in a few seconds: nothing is charged twice."


class PageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.policy = CONTENT_SECURITY_POLICY.format(media=settings.SUME_API_BASE_URL.removesuffix("/v1"))

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        htmx = HtmxDetails(request)
        if htmx and response.get("Location", "").startswith(f"{resolve_url(settings.LOGIN_URL)}?"):
            # htmx would follow the redirect and put the sign-in form inside a row.
            response = HttpResponseClientRedirect(redirect_to_login(htmx.current_url_abs_path or "/").url)
        response.headers.setdefault("Content-Security-Policy", self.policy)
        patch_vary_headers(response, ["HX-Request"])
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Problem):
            return None
        if HtmxDetails(request):
            return _as_toast(exception.message, exception.status)
        heading = HEADINGS.get(exception.status, "That did not work")
        context = {"heading": heading, "problem": exception, "back": _back(request)}
        return render(request, "web/problem.html", context, status=exception.status)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's last resort, which also answers for middleware that failed. It must not need the database."""
    if not isinstance(problem := fault_of(sys.exception()), DatabaseUnavailable):
        return defaults.server_error(request)
    if HtmxDetails(request):
        response = _as_toast(OUTAGE, problem.status)
    else:
        context = {"heading": "Try again shortly", "problem": Problem(OUTAGE), "back": _back(request)}
        response = HttpResponse(render_to_string("web/problem.html", context), status=problem.status)
    response["Retry-After"] = problem.retry_after
    return response


def _back(request: HttpRequest) -> str:
    return if_ours(request, request.headers.get("Referer", ""), otherwise="")


def _as_toast(message: str, status: int) -> HttpResponse:
    """The page's script shows it, and swaps nothing."""
    return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
