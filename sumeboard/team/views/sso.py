"""Leaving for the OpenID Connect provider. allauth handles the way back."""

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from sumeboard.accounts.actor import Actor
from sumeboard.team import sso
from sumeboard.web.problems import NotFound

PROVIDER = {"provider_id": "sso"}


def leave_for_provider(request: HttpRequest, **purpose: int) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise NotFound("Single sign-on is not set up here.")
    provider = get_adapter().get_provider(request, PROVIDER["provider_id"])
    url = provider.redirect(request, "login", next_url=get_next_redirect_url(request), data=purpose).url
    # Our content security policy forbids a form to redirect to another site, so a page goes there instead.
    response = render(request, "accounts/to_provider.html", {"provider": settings.OIDC_NAME, "url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    return leave_for_provider(request)


@login_required
@require_POST
@reauthentication_required  # type: ignore[untyped-decorator]
def connect(request: HttpRequest) -> HttpResponse:
    return leave_for_provider(request, connect=Actor.of(request).user.pk)


@login_required
@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    sso.disconnect(Actor.of(request))
    return redirect("security")
