from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from sumeboard.accounts.actions import tokens as actions
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.accounts.models import Token, User


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as “Render farm”.")
    user = forms.ModelChoiceField[User](None, help_text="The token acts as this person, in their projects.")

    def __init__(self, data: Any, owners: QuerySet[User], initial: User) -> None:
        super().__init__(data, initial={"user": initial})
        self.fields["user"].queryset = owners  # type: ignore[attr-defined]


@admin.register(Token)
class TokenAdmin(RecordAdmin[Token]):
    list_display = ["name", "user", "hint", "works", "created_at"]
    list_filter = [("revoked_at", admin.EmptyFieldListFilter)]
    list_select_related = ["user"]
    search_fields = ["name", "hint", "user__username"]
    fields = ["name", "user", "hint", "created_at", "revoked_at"]
    actions = ["revoke"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        return Token.objects.filter(user__in=_owners(Actor.of(request)))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounts.add_token")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The secret is in this one response. A redirect with a message would leave it in a cookie."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        actor = Actor.of(request)
        form = TokenForm(request.POST or None, _owners(actor).filter(is_active=True), actor.user)
        context = self.admin_site.each_context(request) | {"title": "Issue a token", "opts": self.opts, "form": form}
        if form.is_valid():
            token, secret = actions.issue_token(actor, form.cleaned_data["user"], form.cleaned_data["name"])
            self.log_addition(request, token, [{"added": {}}])
            context |= {"token": token, "secret": secret}
        return TemplateResponse(request, "admin/accounts/token/issue.html", context)

    @admin.display(boolean=True)
    def works(self, token: Token) -> bool:
        return token.revoked_at is None and token.user.is_active

    @admin.action(description="Revoke")
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.apply(request, tokens, _revoke)


def _owners(actor: Actor) -> QuerySet[User]:
    return User.objects.all() if actor.user.is_superuser else User.objects.filter(pk=actor.user.pk)


def _revoke(actor: Actor, token: Token) -> str:
    actions.revoke_token(actor, token)
    return "Revoked."
