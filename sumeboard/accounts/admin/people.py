from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.http import HttpRequest

from sumeboard.accounts.admin.projects import MembershipInline, SavesMembers
from sumeboard.accounts.models import User


@admin.register(User)
class UserAdmin(SavesMembers[User], auth_admin.UserAdmin[User]):
    """For superusers only, since whoever can edit a user can make one a superuser."""

    list_display = ["username", "first_name", "last_name", "email", "is_active", "is_superuser", "last_login"]
    readonly_fields = ["last_login", "date_joined"]
    inlines = [MembershipInline]

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return request.user.is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """People are deactivated instead, so that their jobs keep their author."""
        return False
