from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs.admin.display import pretty_json
from jobs.admin.filters import VisibleProjects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.library.actions.presets import delete_preset
from sumeboard.library.models import Preset


@admin.register(Preset)
class PresetAdmin(RecordAdmin[Preset]):
    list_display = ["name", "project", "user", "model"]
    list_filter = [("project", VisibleProjects)]
    list_select_related = ["project", "user", "model"]
    search_fields = ["name", "style"]
    fields = ["name", "project", "user", "model", "style", "options"]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Preset]:
        return Preset.objects.visible_to(Actor.of(request))

    def options(self, preset: Preset) -> str:
        return pretty_json(preset.input)

    @admin.action(description="Delete")
    def remove(self, request: HttpRequest, queryset: QuerySet[Preset]) -> None:
        self.apply(request, queryset, lambda actor, preset: f"Deleted “{delete_preset(actor, preset.pk)}”.")
