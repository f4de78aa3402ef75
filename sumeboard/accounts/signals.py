"""Puts what people do on allauth's pages in the audit log."""

from typing import Any

from allauth.account.signals import password_changed, password_reset
from allauth.mfa.models import Authenticator
from allauth.mfa.signals import authenticator_added, authenticator_removed, authenticator_reset
from django.dispatch import Signal, receiver

from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import User

DEEDS = {
    (password_changed, None): "Changed their password.",
    (password_reset, None): "Set a new password with a reset link.",
    (authenticator_added, Authenticator.Type.TOTP): "Turned on two-factor sign-in.",
    (authenticator_removed, Authenticator.Type.TOTP): "Turned off two-factor sign-in.",
    (authenticator_reset, Authenticator.Type.RECOVERY_CODES): "Replaced their recovery codes.",
}


@receiver([signal for signal, _ in DEEDS])
def record(signal: Signal, user: User, authenticator: Authenticator | None = None, **kwargs: Any) -> None:
    if what := DEEDS.get((signal, authenticator.type if authenticator else None)):
        audit.record(Actor(user), audit.Topic.PEOPLE, what)
