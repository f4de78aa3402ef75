"""Which account an identity from the OpenID Connect provider opens."""

import hashlib
import logging
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect

from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import User
from sumeboard.team.actions import invitations
from sumeboard.web.problems import Conflict, Forbidden, Problem

logger = logging.getLogger(__name__)


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return False

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> Any:
        # A subject is unique only at its issuer. After a change of provider, "1" must not open the old "1"'s account.
        identity = f"{settings.OIDC_ISSUER} {sociallogin.account.uid}"
        sociallogin.account.uid = hashlib.sha256(identity.encode()).hexdigest()
        return super().populate_user(request, sociallogin, data)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # Our own views put this in the session. Nothing in it comes from the browser or the provider.
        purpose = sociallogin.state.get("data") or {}
        if "connect" in purpose:
            if sociallogin.is_existing or purpose["connect"] != request.user.pk:
                raise Conflict(f"That {settings.OIDC_NAME} account is already connected to someone.")
            _connect(request, sociallogin, Actor.of(request).user)
            raise ImmediateHttpResponse(redirect("security"))
        if sociallogin.is_existing:
            return
        with transaction.atomic():
            user = _invited(sociallogin, purpose["invitation"]) if purpose else _owner_of_address(sociallogin)
            _connect(request, sociallogin, user)

    def on_authentication_error(self, request: HttpRequest, provider: object, **details: Any) -> None:
        if fault := details.get("exception"):
            logger.warning("The OpenID Connect provider failed (%s). Check SUMEBOARD_OIDC_*.", type(fault).__name__)
        raise Problem(f"Signing in with {settings.OIDC_NAME} did not finish. Try again, or use your password.")


@transaction.atomic
def disconnect(actor: Actor) -> None:
    if not actor.user.has_usable_password():
        raise Conflict("You have no password, so this is your only way to sign in.")
    removed, _ = SocialAccount.objects.filter(user=actor.user).delete()
    if removed:
        audit.record(actor, audit.Topic.PEOPLE, f"Disconnected their {settings.OIDC_NAME} account.")


def _invited(sociallogin: SocialLogin, invitation_id: int) -> User:
    claimed = sociallogin.user
    user = User(username=get_adapter().generate_unique_username([claimed.username, claimed.email, "member"]))
    user.set_unusable_password()
    invitations.accept(invitation_id, user)
    return user


def _owner_of_address(sociallogin: SocialLogin) -> User:
    """Only an address that the provider has verified counts, and only for an account with no identity there yet."""
    for address in sociallogin.email_addresses:
        owners = list(User.objects.with_address(address.email).filter(is_active=True)) if address.verified else []
        if len(owners) == 1 and not SocialAccount.objects.filter(user=owners[0]).exists():
            return owners[0]
    raise Forbidden(
        "No account here is connected to that one. If you were invited, open your invitation’s link. "
        "If you have a password, sign in with it and connect the two on the Security page."
    )


@transaction.atomic
def _connect(request: HttpRequest, sociallogin: SocialLogin, user: User) -> None:
    sociallogin.connect(request, user)
    audit.record(Actor(user), audit.Topic.PEOPLE, f"Connected their {settings.OIDC_NAME} account.")
