from typing import Any

from allauth.account import forms as account
from allauth.mfa.base import forms as mfa
from allauth.mfa.totp import forms as totp
from django import forms
from django.contrib.auth.forms import UserCreationForm

from sumeboard.accounts.models import User
from sumeboard.web.forms import Styled

WORDING = {
    "password": ("Password", ""),
    "oldpassword": ("Current password", ""),
    "password1": ("Password", "At least 8 characters, and not a common one."),
    "password2": ("Password again", ""),
    "code": ("Code", ""),
}


class Worded(Styled):
    """A library's form in our markup and words, with the cursor in its first field."""

    wording = WORDING

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for position, (name, field) in enumerate(self.fields.items()):
            field.widget.attrs.pop("placeholder", None)
            field.widget.attrs["autofocus"] = position == 0
            if name in self.wording:
                field.label, field.help_text = self.wording[name]


class NewPassword(Worded):
    wording = WORDING | {
        "password1": ("New password", WORDING["password1"][1]),
        "password2": ("New password again", ""),
    }


class NewAccountForm(Worded, UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}


class ForgotPasswordForm(Worded, forms.Form):
    email = forms.EmailField(label="E-mail address")


class SignInForm(Worded, account.LoginForm): ...  # type: ignore[misc]


class ConfirmPasswordForm(Worded, account.ReauthenticateForm): ...  # type: ignore[misc]


class ChangePasswordForm(NewPassword, account.ChangePasswordForm): ...  # type: ignore[misc]


class ResetPasswordForm(NewPassword, account.ResetPasswordKeyForm): ...  # type: ignore[misc]


class CodeForm(Worded, mfa.AuthenticateForm): ...  # type: ignore[misc]


class ConfirmCodeForm(Worded, mfa.ReauthenticateForm): ...  # type: ignore[misc]


class FirstCodeForm(Worded, totp.ActivateTOTPForm): ...  # type: ignore[misc]
