from typing import Any

from allauth.account import views as account
from allauth.core import ratelimit
from allauth.mfa.base import views as mfa
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from sumeboard.accounts import first_run, forms, passwords
from sumeboard.accounts.actor import Actor


class Entrance:
    """For allauth's signed-out pages, whose `site` would hide the one that every page's shell reads."""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)  # type: ignore[misc]
        del context["site"]
        return context


class SignIn(Entrance, account.LoginView):  # type: ignore[misc]
    form_class = forms.SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, first_run_pending=first_run.is_pending(), provider=settings.OIDC_NAME)


class EnterCode(Entrance, mfa.AuthenticateView):  # type: ignore[misc]
    form_class = forms.CodeForm

    def post(self, request: HttpRequest) -> Any:
        # allauth takes any other post for a passkey's, and those are off.
        return super().post(request) if "code" in request.POST else redirect(request.path)


class ResetPassword(Entrance, account.PasswordResetFromKeyView):  # type: ignore[misc]
    form_class = forms.ResetPasswordForm


class ChangePassword(account.PasswordChangeView):  # type: ignore[misc]
    form_class = forms.ChangePasswordForm

    def dispatch(self, request: HttpRequest) -> Any:
        if request.user.is_authenticated and not request.user.has_usable_password():
            return redirect("security")
        return super().dispatch(request)


@never_cache
@require_http_methods(["GET", "POST"])
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = forms.ForgotPasswordForm(request.POST or None)
    if asked := settings.EMAIL_CONFIGURED and form.is_valid():
        address = form.cleaned_data["email"]
        if not ratelimit.consume(request, action="reset_password", key=address.lower()):
            return render(request, "429.html", status=429)
        passwords.mail_reset_links(address)
    context = {"form": form, "asked": asked, "by_mail": settings.EMAIL_CONFIGURED}
    return render(request, "accounts/forgot_password.html", context)


@login_required
@require_safe
def security(request: HttpRequest) -> HttpResponse:
    user = Actor.of(request).user
    factors = {factor.type: factor.wrap() for factor in Authenticator.objects.filter(user=user)}
    codes = factors.get(Authenticator.Type.RECOVERY_CODES)
    context = {
        "two_factor": Authenticator.Type.TOTP in factors,
        "codes_left": len(codes.get_unused_codes()) if codes else 0,
        "provider": settings.OIDC_NAME,
        "connected": SocialAccount.objects.filter(user=user).exists(),
    }
    return render(request, "accounts/security.html", context)


def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Stands in front of Django admin's own form, which knows nothing of rate limits or second factors."""
    if not request.user.is_authenticated:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
    if not request.user.is_staff:
        raise PermissionDenied
    return redirect("admin:index")


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    first_run.require_link(secret)
    form = forms.NewAccountForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        first_run.create_administrator(secret, user)
        login(request, user)
        return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/first_run.html", {"form": form})
