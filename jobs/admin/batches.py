from django.contrib import admin
from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from jobs.admin.display import dollars
from jobs.admin.filters import VisibleProjects
from jobs.models import Batch
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin


@admin.register(Batch)
class BatchAdmin(RecordAdmin[Batch]):
    list_display = ["name", "project", "user", "created_at", "its_jobs"]
    list_filter = [("project", VisibleProjects), "created_at"]
    list_select_related = ["project", "user"]
    search_fields = ["name"]
    ordering = ["-pk"]
    fields = ["name", "uuid", "project", "user", "created_at", "progress", "cost", "its_jobs"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return Batch.objects.visible_to(Actor.of(request))

    @admin.display(description="Jobs")
    def its_jobs(self, batch: Batch) -> str:
        return format_html(
            '<a href="{}">Show jobs</a>', reverse("admin:jobs_job_changelist", query={"batch": batch.pk})
        )

    def progress(self, batch: Batch) -> str:
        counts = batch.jobs.values_list("status").annotate(Count("pk")).order_by("status")
        return ", ".join(f"{count:,} {status}" for status, count in counts)

    @admin.display(description="Cost so far")
    def cost(self, batch: Batch) -> str:
        return dollars(batch.jobs.aggregate(micros=Sum("cost_micros"))["micros"])
