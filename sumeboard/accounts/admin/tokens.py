from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from sumeboard.accounts.actions.tokens import issue_token, revoke_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.accounts.models import Token, User
from sumeboard.accounts.token_form import TokenForm
from sumeboard.web.faults import faults_shown_on


class OwnedTokenForm(TokenForm):
    user = forms.ModelChoiceField[User](None, help_text="The token acts as this person. Cap it under Budgets.")
    field_order = ["name", "user"]

    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(actor, data)
        owners = User.objects.filter(is_active=True)
        self.fields["user"].queryset = owners if actor.is_administrator else owners.filter(pk=actor.user.pk)  # type: ignore[attr-defined]
        self.initial = {"user": actor.user}


@admin.register(Token)
class TokenAdmin(RecordAdmin[Token]):
    list_display = ["name", "user", "hint", "works", "read_only", "all_projects", "expires_at", "created_at"]
    list_filter = [("revoked_at", admin.EmptyFieldListFilter), "read_only"]
    list_select_related = ["user"]
    search_fields = ["name", "hint", "user__username"]
    fields = ["name", "user", "hint", "read_only", "all_projects", "projects", "created_at", "expires_at", "revoked_at"]
    actions = ["revoke"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        working = Token.objects.working().filter(pk=OuterRef("pk"))
        return Token.objects.visible_to(Actor.of(request)).annotate(is_working=Exists(working))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounts.add_token")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The secret is in this one response. A redirect with a message would leave it in a cookie."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        actor = Actor.of(request)
        form = OwnedTokenForm(actor, request.POST or None)
        context = self.admin_site.each_context(request) | {"title": "Issue a token", "opts": self.opts, "form": form}
        if form.is_valid():
            with faults_shown_on(form):
                token, secret = issue_token(actor, form.cleaned_data["user"], form.cleaned_data["name"], form.limits)
                self.log_addition(request, token, [{"added": {}}])
                context |= {"token": token, "secret": secret}
        return TemplateResponse(request, "admin/accounts/token/issue.html", context)

    @admin.display(boolean=True)
    def works(self, token: Token) -> bool:
        return bool(vars(token)["is_working"])

    @admin.action(description="Revoke")
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.apply(request, tokens, _revoke)


def _revoke(actor: Actor, token: Token) -> str:
    revoke_token(actor, token)
    return "Revoked."
