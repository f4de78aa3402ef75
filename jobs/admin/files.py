from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from jobs.actions.files import retry_copy
from jobs.admin.display import EMPTY
from jobs.admin.filters import CopyFilter, VisibleProjects
from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin, RecordInline


class FileColumns:
    @admin.display(description="Our copy")
    def copy_state(self, asset: Asset) -> str:
        if asset.archived:
            return "Kept with a mismatch" if asset.flagged else "Copied"
        if asset.awaits_space:
            return "Waiting for disk space"
        return f"Failed {asset.copy_failures} times: {asset.copy_error}" if asset.copy_is_failing else "Copying"

    @admin.display(description="Size")
    def file_size(self, asset: Asset) -> str:
        return EMPTY if asset.size is None else filesizeformat(asset.size)


class FileInline(FileColumns, RecordInline):
    model = Asset
    fields = ["role", "content_type", "file_size", "copy_state"]
    readonly_fields = ["file_size", "copy_state"]
    show_change_link = True


@admin.register(Asset)
class FileAdmin(FileColumns, RecordAdmin[Asset]):
    list_display = ["uuid", "role", "content_type", "file_size", "copy_state", "created_at"]
    list_filter = [CopyFilter, ("project", VisibleProjects)]
    ordering = ["-pk"]
    actions = ["retry"]
    sortable_by = []
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    fields = [
        "job",
        "role",
        "content_type",
        "file_size",
        "sha256",
        "stored_as",
        "copy_state",
        "copy_due_at",
        "source_url",
    ]
    readonly_fields = ["file_size", "copy_state"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Asset]:
        return Asset.objects.visible_to(Actor.of(request))

    def stored_as(self, asset: Asset) -> str:
        return asset.file.name or EMPTY

    @admin.action(description="Retry the copy now")
    def retry(self, request: HttpRequest, assets: QuerySet[Asset]) -> None:
        self.apply(request, assets, _retry)


def _retry(actor: Actor, asset: Asset) -> str:
    retry_copy(actor, asset.uuid)
    return "The copy is being tried again."
