"""Links that set a new password."""

from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse

from sumeboard.accounts import mail
from sumeboard.accounts.models import User


class ResetKeys(PasswordResetTokenGenerator):
    """A key dies with a new password or the next sign-in, as Django's do, and also with a deactivation."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}|{user.is_active}|{user.deactivations}"


def reset_path(user: User) -> str:
    key = {"uidb36": user_pk_to_url_str(user), "key": ResetKeys().make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=key)


def mail_reset_links(address: str) -> None:
    """Someone with no password signs in through the provider, and their mailbox is no way around it."""
    for user in User.objects.with_address(address).filter(is_active=True):
        if user.has_usable_password():
            context = {"person": user, "link": settings.PUBLIC_URL + reset_path(user)}
            mail.send(user.email, "Set a new Sumeboard password", "accounts/reset_mail.txt", context)
