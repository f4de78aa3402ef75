from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from jobs.admin.filters import VisibleProjects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.library.actions.collections import delete_collection
from sumeboard.library.models import Collection


@admin.register(Collection)
class CollectionAdmin(RecordAdmin[Collection]):
    list_display = ["name", "project", "created_at", "its_items"]
    fields = ["name", "project", "created_at", "its_items"]
    list_filter = [("project", VisibleProjects)]
    list_select_related = ["project"]
    search_fields = ["name"]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Collection]:
        return Collection.objects.visible_to(Actor.of(request))

    @admin.display(description="Items")
    def its_items(self, collection: Collection) -> str:
        return format_html(
            '<a href="{}">Show in the library</a> · <a href="{}">Rename</a>',
            reverse("library", query={"collection": collection.pk}),
            reverse("edit-collection", args=[collection.pk]),
        )

    @admin.action(description="Delete, and leave their items in the library")
    def remove(self, request: HttpRequest, queryset: QuerySet[Collection]) -> None:
        def delete(actor: Actor, collection: Collection) -> str:
            delete_collection(actor, collection.pk)
            return "Deleted."

        self.apply(request, queryset, delete)
