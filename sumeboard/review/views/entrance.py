"""What stands between the public and every guest view. Nothing here or behind it leads outside /review/."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import salted_hmac
from django.views.decorators.csrf import csrf_exempt
from django_htmx.middleware import HtmxDetails

from sumeboard.review.actions.guests import Guest, open_link
from sumeboard.review.actions.links import MOST_DAYS
from sumeboard.review.models import Brand, Link
from sumeboard.review.views.faults import in_words
from sumeboard.web.problems import Forbidden, Problem

View = Callable[..., HttpResponse]

COOKIE = "guest"
HEADERS = {
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    # The address is the key. With `no-referrer`, browsers would also blank the Origin that the CSRF check reads.
    "Referrer-Policy": "same-origin",
}


class TooFast(Problem):
    status = 429
    code = "rate_limited"


def public(view: View) -> View:
    """It makes the CSRF check itself, because the site's own refusals load files that a guest may not reach."""

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **path: Any) -> HttpResponse:
        try:
            if CsrfViewMiddleware(view).process_view(request, view, (), {}):
                raise Forbidden("That was not saved. Allow cookies for this site, reload the page and try again.")
            response = view(request, **path)
        except Problem as problem:
            response = _refusal(request, problem)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        for name, value in HEADERS.items():
            response[name] = value
        return response

    return guarded


def for_guests(view: View) -> View:
    """Hands the view a `Guest` in place of the secret, if the link is open and its passphrase was given."""

    @public
    @wraps(view)
    def admitted(request: HttpRequest, secret: str, **path: Any) -> HttpResponse:
        link = open_link(secret)
        if not (guest := recognise(request, link)):
            raise Forbidden("This link needs its passphrase. Open the link again, and give it.")
        if request.method == "POST" and not ratelimit.consume(request, action="review_write", key=secret):
            raise TooFast("This link has had too many changes just now. Wait a minute, then try again.")
        return view(request, guest, **path)

    return admitted


def recognise(request: HttpRequest, link: Link) -> Guest | None:
    """None for someone who has not given the link's present passphrase."""
    try:
        name, proof = signing.loads(request.COOKIES.get(COOKIE, ""), salt=link.secret)
    except signing.BadSignature:
        name = proof = ""
    return Guest(link, name) if not link.passphrase_hash or proof == _proof(link) else None


def remember(response: HttpResponse, guest: Guest) -> HttpResponse:
    """In a cookie for this link alone. A guest has no session, and leaves no row by looking."""
    response.set_cookie(
        COOKIE,
        signing.dumps([guest.name, _proof(guest.link)], salt=guest.link.secret),
        max_age=MOST_DAYS * 86_400,
        path=guest.link.guest_path,
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )
    return response


def guest_page(request: HttpRequest, template: str, context: dict[str, object], status: int = 200) -> HttpResponse:
    return render(request, f"review/guest/{template}", {"brand": Brand.current(), **context}, status=status)


def _proof(link: Link) -> str:
    return salted_hmac(COOKIE, link.passphrase_hash, algorithm="sha256").hexdigest()


def _refusal(request: HttpRequest, problem: Problem) -> HttpResponse:
    if HtmxDetails(request):
        return HttpResponse(in_words(problem), status=problem.status, content_type="text/plain; charset=utf-8")
    return guest_page(request, "problem.html", {"message": in_words(problem), "status": problem.status}, problem.status)
