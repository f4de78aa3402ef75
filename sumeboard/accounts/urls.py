"""Only the allauth pages that we use are routed, under the names by which allauth finds them."""

from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path
from django.views.decorators.cache import never_cache
from django.views.generic import RedirectView

from sumeboard.accounts import forms, views

sign_in = views.SignIn.as_view()
turn_on_two_factor = login_required(never_cache(totp.ActivateTOTPView.as_view(form_class=forms.FirstCodeForm)))

security = [
    path("", views.security, name="security"),
    path("", views.security, name="mfa_index"),
    path("password/", views.ChangePassword.as_view(), name="account_change_password"),
    path(
        "confirm/",
        account.ReauthenticateView.as_view(form_class=forms.ConfirmPasswordForm),
        name="account_reauthenticate",
    ),
    path("confirm/code/", mfa.ReauthenticateView.as_view(form_class=forms.ConfirmCodeForm), name="mfa_reauthenticate"),
    path("two-factor/on/", turn_on_two_factor, name="mfa_activate_totp"),
    path("two-factor/off/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("recovery-codes/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("recovery-codes/new/", login_required(codes.generate_recovery_codes), name="mfa_generate_recovery_codes"),
]

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-in/", sign_in, name="account_login"),
    path("sign-in/code/", views.EnterCode.as_view(), name="mfa_authenticate"),
    path("sign-in/forgot/", views.forgot_password, name="forgot-password"),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    re_path(
        r"^reset/(?P<uidb36>[0-9a-z]{1,12})-(?P<key>[0-9a-z-]+)/$",
        views.ResetPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("first-run/<str:secret>/", views.set_up, name="first-run"),
    path("security/", include(security)),
    path("admin/login/", views.admin_sign_in, name="admin-sign-in"),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password"), name="admin-password"),
]
