from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from sumeboard.accounts import first_run
from sumeboard.accounts.forms import FirstAdministratorForm, SignInForm


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs, first_run_pending=first_run.is_pending())
        del context["site"]  # Django's Site would hide the `site` that every page's shell reads.
        return context


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, secret: str) -> HttpResponse:
    first_run.require_link(secret)
    form = FirstAdministratorForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        first_run.create_administrator(secret, user)
        login(request, user)
        return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "accounts/first_run.html", {"form": form})
