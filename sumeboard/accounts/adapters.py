"""How django-allauth behaves here. Its rates are `ACCOUNT_RATE_LIMITS` in the settings."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from sumeboard.accounts.models import User
from sumeboard.web.problems import Forbidden


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "enter_current_password": "That is not your current password.",
        "incorrect_password": "That is not your password.",
        "too_many_login_attempts": "Too many wrong tries. Wait five minutes, then try again.",
        "username_password_mismatch": "That username and password do not match.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        name = credentials["username"].lower()
        if not ratelimit.consume(request, action="account_guessed", key=name, dry_run=True):
            raise self.validation_error("too_many_login_attempts")
        # The tight limit is on a name at one address, so that a stranger's guesses do not lock its owner out.
        super().pre_authenticate(request, username=f"{name} at {self.get_client_ip(request)}")

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        ratelimit.consume(request, action="account_guessed", key=credentials["username"].lower())

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        raise Forbidden("This account has been deactivated. An administrator can reactivate it.")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("security")
