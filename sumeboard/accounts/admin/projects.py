from typing import Any

from django.contrib import admin
from django.db.models import Count, Model, QuerySet
from django.http import HttpRequest

from sumeboard.accounts.actions import clients, projects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import M, RecordAdmin
from sumeboard.accounts.models import Client, Membership, Project, Role, User


class MembershipInline(admin.TabularInline[Membership, Project | User]):
    """Its parent's admin must be a `SavesMembers`."""

    model = Membership
    extra = 1

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "project":
            kwargs["queryset"] = Actor.of(request).projects(Role.MANAGER)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        """Only administrators, since its menu lists everyone. Managers have the project's own page."""
        return request.user.is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission


class SavesMembers(admin.ModelAdmin[M]):
    """Sends a `MembershipInline`'s edits through the actions, so that they are checked and audited."""

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        if formset.model is not Membership:
            return super().save_formset(request, form, formset, change)
        actor = Actor.of(request)
        edited = formset.save(commit=False)
        kept = {(row.project_id, row.user_id) for row in edited}
        touched = [row.pk for row in [*edited, *formset.deleted_objects]]
        for stored in Membership.objects.filter(pk__in=touched).select_related("project", "user"):
            if (stored.project_id, stored.user_id) not in kept:
                projects.remove_member(actor, stored.project, stored.user)
        for row in edited:
            projects.set_member(actor, row.project, row.user, row.role)
        return None


@admin.register(Project)
class ProjectAdmin(SavesMembers[Project], RecordAdmin[Project]):
    """Never deleted: a project holds the record of what was spent."""

    list_display = ["name", "client", "reference", "members", "created_at", "archived_at"]
    list_filter = [("archived_at", admin.EmptyFieldListFilter)]
    list_select_related = ["client"]
    search_fields = ["name", "reference"]
    fields = projects.DETAILS
    inlines = [MembershipInline]
    actions = ["archive", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return Actor.of(request).money_projects().annotate(member_count=Count("memberships")).order_by("name")

    def get_readonly_fields(self, request: HttpRequest, obj: Project | None = None) -> list[str]:
        editable = projects.editable_details(Actor.of(request), obj or Project())
        return [name for name in projects.DETAILS if name not in editable]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Project | None = None) -> bool:
        return request.user.has_perm("accounts.change_project")

    def save_model(self, request: HttpRequest, obj: Project, form: Any, change: bool) -> None:
        (projects.edit_project if change else projects.create_project)(Actor.of(request), obj)

    @admin.display(ordering="member_count")
    def members(self, project: Project) -> int:
        return int(vars(project)["member_count"])

    @admin.action(description="Archive", permissions=["change"])
    def archive(self, request: HttpRequest, rows: QuerySet[Project]) -> None:
        self.apply(request, rows, lambda actor, project: _set_archived(actor, project, True))

    @admin.action(description="Restore", permissions=["change"])
    def restore(self, request: HttpRequest, rows: QuerySet[Project]) -> None:
        self.apply(request, rows, lambda actor, project: _set_archived(actor, project, False))


def _set_archived(actor: Actor, project: Project, archived: bool) -> str:
    projects.set_archived(actor, project, archived)
    return "Archived." if archived else "Restored."


@admin.register(Client)
class ClientAdmin(RecordAdmin[Client]):
    """Never deleted: statements name their client."""

    list_display = ["name", "markup_percent"]
    search_fields = ["name"]

    def has_view_permission(self, request: HttpRequest, obj: Client | None = None) -> bool:
        return request.user.is_authenticated and Actor.of(request).keeps_books

    has_add_permission = has_change_permission = has_module_permission = has_view_permission

    def save_model(self, request: HttpRequest, obj: Client, form: Any, change: bool) -> None:
        clients.save_client(Actor.of(request), obj)
