from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs.admin.filters import VisibleProjects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.sheets.actions.versions import discard_draft
from sumeboard.sheets.models import Version


@admin.register(Version)
class VersionAdmin(RecordAdmin[Version]):
    list_display = ["__str__", "project", "user", "changed_at"]
    fields = ["name", "number", "project", "user", "created_at", "changed_at", "recipe"]
    list_filter = [("project", VisibleProjects), ("number", admin.EmptyFieldListFilter)]
    list_select_related = ["project", "user"]
    search_fields = ["name"]
    actions = ["discard"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Version]:
        return Version.objects.visible_to(Actor.of(request)).defer("table", "recipe")

    @admin.action(description="Discard drafts")
    def discard(self, request: HttpRequest, queryset: QuerySet[Version]) -> None:
        def discard(actor: Actor, version: Version) -> str:
            discard_draft(actor, version.uuid)
            return "Discarded."

        self.apply(request, queryset, discard)
