from typing import Any

from django.contrib.auth.forms import AuthenticationForm, UserCreationForm

from sumeboard.accounts.models import User
from sumeboard.web.forms import Styled


class SignInForm(Styled, AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Both are case-sensitive.",
    }


class FirstAdministratorForm(Styled, UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""
