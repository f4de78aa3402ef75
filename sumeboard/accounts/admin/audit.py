from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.accounts.models import AuditEntry


@admin.register(AuditEntry)
class AuditAdmin(RecordAdmin[AuditEntry]):
    list_display = ["at", "who", "topic", "what", "project"]
    list_filter = ["topic", ("project", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["project"]
    search_fields = ["who", "what"]
    fields = ["at", "who", "topic", "what", "project"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return AuditEntry.objects.visible_to(Actor.of(request))
