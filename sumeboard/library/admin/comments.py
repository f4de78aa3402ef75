from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from jobs.admin.filters import VisibleProjects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.library.actions.comments import delete_comment
from sumeboard.library.models import Comment


@admin.register(Comment)
class CommentAdmin(RecordAdmin[Comment]):
    list_display = ["__str__", "user", "item", "created_at"]
    list_filter = [("asset__project", VisibleProjects)]
    search_fields = ["text", "user__username"]
    fields = ["text", "user", "item", "created_at"]
    actions = ["remove"]
    ordering = ["-pk"]
    sortable_by = []
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Comment]:
        return Comment.objects.visible_to(Actor.of(request)).select_related("user", "asset__job")

    def item(self, comment: Comment) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("item", args=[comment.asset.uuid]), comment.asset.download_name
        )

    @admin.action(description="Delete selected comments")
    def remove(self, request: HttpRequest, comments: QuerySet[Comment]) -> None:
        self.apply(request, comments, _remove)


def _remove(actor: Actor, comment: Comment) -> str:
    delete_comment(actor, comment.pk)
    return "The comment was deleted."
