from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods

from jobs import money
from jobs.actions.budgets import LARGEST_MICROS
from jobs.models import Budget
from sumeboard.accounts.actions.tokens import find_token, revoke_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token
from sumeboard.accounts.token_form import TokenForm
from sumeboard.team.actions.tokens import Caps, issue_capped_token, set_caps, with_caps
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import Styled
from sumeboard.web.links import shareable
from sumeboard.web.replies import overlay, saved

ENDED_SHOWN = 20


class NewTokenForm(Styled, TokenForm):
    pass


class CapsForm(Styled, forms.Form):
    def __init__(self, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        for period, label in Budget.Period.choices:
            self.fields[period] = forms.DecimalField(
                label=f"{label.capitalize()} ($)",
                required=False,
                min_value=0,
                max_value=money.as_decimal(LARGEST_MICROS),
                decimal_places=2,
                widget=forms.NumberInput({"placeholder": "No cap"}),
            )

    @property
    def caps(self) -> Caps:
        return {period: money.to_micros(usd) for period, usd in self.cleaned_data.items() if usd is not None}


@login_required
@require_GET
def index(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    tokens = Token.objects.visible_to(actor).order_by("-pk")
    if not (everyones := actor.is_administrator and "everyone" in request.GET):
        tokens = tokens.filter(user=actor.user)
    context = {
        "actor": actor,
        "everyones": everyones,
        "working": with_caps(actor, tokens.working()),
        "ended": tokens.exclude(pk__in=Token.objects.working()).select_related("user")[:ENDED_SHOWN],
    }
    return render(request, "team/tokens.html", context)


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    """The secret is in this one response. A redirect would have to store it somewhere."""
    actor = Actor.of(request)
    form, caps_form = NewTokenForm(actor, request.POST or None), CapsForm(request.POST or None)
    if form.is_valid() and caps_form.is_valid():
        with faults_shown_on(form):
            token, secret = issue_capped_token(actor, form.cleaned_data["name"], form.limits, caps_form.caps)
            origin = shareable(request, "/").removesuffix("/")
            return render(request, "team/token_secret.html", {"token": token, "secret": secret, "origin": origin})
    return render(request, "team/new_token.html", {"form": form, "caps_form": caps_form})


@login_required
@require_http_methods(["GET", "POST"])
def caps(request: HttpRequest, token_id: int) -> HttpResponse:
    actor = Actor.of(request)
    token = find_token(actor, token_id)
    current = {budget.period: money.as_decimal(budget.micros) for budget in token.budgets.all()}
    form = CapsForm(request.POST or None, current)
    if form.is_valid():
        set_caps(actor, token, form.caps)
        return saved(request, f"Saved the caps on “{token}”.", _list_of(actor, token))
    return render(request, "team/token_caps.html", {"token": token, "form": form, "back": _list_of(actor, token)})


@login_required
@require_http_methods(["GET", "POST"])
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    actor = Actor.of(request)
    token = find_token(actor, token_id)
    if request.method == "GET":
        return overlay(request, "team/revoke_token.html", {"token": token, "back": _list_of(actor, token)})
    revoke_token(actor, token)
    return saved(request, f"Revoked “{token}”.", _list_of(actor, token))


def _list_of(actor: Actor, token: Token) -> str:
    return reverse("tokens", query={} if token.user == actor.user else {"everyone": 1})
