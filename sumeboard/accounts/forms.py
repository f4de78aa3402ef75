from django.contrib.auth.forms import AuthenticationForm, UserCreationForm

from sumeboard.accounts.models import User
from sumeboard.web.forms import Styled


class SignInForm(Styled, AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Both are case-sensitive.",
    }


class FirstAdministratorForm(Styled, UserCreationForm[User]):
    password1, password2 = UserCreationForm.create_password_fields(label2="Password again")
    password1.help_text = "At least 8 characters, and not a common one."
    password2.help_text = ""

    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": ""}
