from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role, User


class MembershipInline(admin.TabularInline[Membership, Project | User]):
    model = Membership
    extra = 1


@admin.register(Project)
class ProjectAdmin(admin.ModelAdmin[Project]):
    list_display = ["name", "members", "created_at"]
    search_fields = ["name"]
    inlines = [MembershipInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        managed = Project.objects.visible_to(Actor.of(request), Role.MANAGER)
        return managed.annotate(member_count=Count("memberships")).order_by("name")

    @admin.display(ordering="member_count")
    def members(self, project: Project) -> int:
        return int(vars(project)["member_count"])

    def has_delete_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        """A project holds the record of what was spent."""
        return False


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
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
