from collections.abc import Callable
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import M, RecordAdmin
from sumeboard.accounts.admin.projects import MembershipInline, SavesMembers
from sumeboard.accounts.models import User
from sumeboard.team.actions import invitations, people
from sumeboard.team.models import Invitation
from sumeboard.web.links import shareable

# These pages would show two-factor keys, and connect identities to accounts with no audit entry.
admin.site.unregister([Authenticator, EmailAddress, SocialAccount, SocialApp, SocialToken])


@admin.register(User)
class UserAdmin(SavesMembers[User], RecordAdmin[User], auth_admin.UserAdmin[User]):
    """For administrators only. People are deactivated and never deleted, so that their jobs keep their author."""

    list_display = ["username", "first_name", "email", "is_active", "is_superuser", "is_finance", "last_login"]
    list_filter = ["is_active", "is_superuser", "is_finance"]
    fieldsets = [
        (None, {"fields": [*people.DETAILS, "password"]}),
        ("Roles", {"fields": [*people.POWERS, "is_active"]}),
        ("What they may do in Django admin", {"fields": ["groups", "user_permissions"], "classes": ["collapse"]}),
        ("Dates", {"fields": ["last_login", "date_joined"]}),
    ]
    readonly_fields = ["last_login", "date_joined"]
    inlines = [MembershipInline]
    actions = ["deactivate", "reactivate", "reset_link", "turn_off_two_factor"]

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_change_permission = has_view_permission

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        actor = Actor.of(request)
        if not change:
            return people.add(actor, obj)
        people.edit(actor, obj)
        if {"groups", "user_permissions"}.intersection(form.changed_data):
            audit.record(actor, audit.Topic.PEOPLE, f"Changed what {obj} may do in Django admin.")
        return (people.reactivate if obj.is_active else people.deactivate)(actor, obj)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        response = super().user_change_password(request, id, form_url)
        if request.method == "POST" and response.status_code == 302:
            what = f"Changed the password of {self.get_object(request, id)}."
            audit.record(Actor.of(request), audit.Topic.PEOPLE, what)
        return response

    @admin.action(description="Deactivate", permissions=["change"])
    def deactivate(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        self.apply(request, rows, _saying("Deactivated.", people.deactivate))

    @admin.action(description="Reactivate", permissions=["change"])
    def reactivate(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        self.apply(request, rows, _saying("Reactivated.", people.reactivate))

    @admin.action(description="Make a password-reset link", permissions=["change"])
    def reset_link(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        self.apply(request, rows, lambda actor, row: f"{row}: {shareable(request, people.reset_link(actor, row))}")

    @admin.action(description="Turn off two-factor sign-in", permissions=["change"])
    def turn_off_two_factor(self, request: HttpRequest, rows: QuerySet[User]) -> None:
        self.apply(request, rows, _saying("Two-factor sign-in is off.", people.turn_off_two_factor))


@admin.register(Invitation)
class InvitationAdmin(RecordAdmin[Invitation]):
    list_display = ["name", "email", "role", "cap", "invited_by", "expires_at", "state"]
    list_select_related = ["invited_by"]
    search_fields = ["name", "email"]
    fields = ["name", "email", "projects", "role", "cap", "invited_by", "expires_at", "state", "accepted_by"]
    actions = ["revoke"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return Invitation.objects.visible_to(Actor.of(request)).order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return redirect("invite")

    @admin.action(description="Revoke")
    def revoke(self, request: HttpRequest, rows: QuerySet[Invitation]) -> None:
        self.apply(request, rows, _saying("Revoked.", lambda actor, row: invitations.revoke(actor, row.pk)))


def _saying(outcome: str, action: Callable[[Actor, M], None]) -> Callable[[Actor, M], str]:
    def run(actor: Actor, row: M) -> str:
        action(actor, row)
        return outcome

    return run
