from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from jobs.actions import batches
from jobs.admin.display import dollars
from jobs.admin.filters import VisibleProjects
from jobs.models import Batch
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.sheets.progress import progress_of


@admin.register(Batch)
class BatchAdmin(RecordAdmin[Batch]):
    list_display = ["name", "project", "user", "created_at", "paused_at", "its_jobs"]
    list_filter = [("project", VisibleProjects), "created_at", ("paused_at", admin.EmptyFieldListFilter)]
    list_select_related = ["project", "user"]
    search_fields = ["name"]
    ordering = ["-pk"]
    fields = ["name", "uuid", "project", "user", "created_at", "paused_at", "progress", "cost", "its_jobs"]
    actions = ["pause", "resume", "cancel"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return Batch.objects.visible_to(Actor.of(request))

    def view_on_site(self, batch: Batch) -> str:
        return reverse("batch", args=[batch.uuid])

    @admin.action(description="Pause")
    def pause(self, request: HttpRequest, rows: QuerySet[Batch]) -> None:
        self.apply(request, rows, lambda actor, batch: batches.pause_batch(actor, batch.uuid))

    @admin.action(description="Resume")
    def resume(self, request: HttpRequest, rows: QuerySet[Batch]) -> None:
        self.apply(request, rows, lambda actor, batch: batches.resume_batch(actor, batch.uuid))

    @admin.action(description="Cancel what has not started")
    def cancel(self, request: HttpRequest, rows: QuerySet[Batch]) -> None:
        self.apply(request, rows, lambda actor, batch: batches.cancel_batch(actor, batch.uuid))

    @admin.display(description="Jobs")
    def its_jobs(self, batch: Batch) -> str:
        return format_html(
            '<a href="{}">Show jobs</a>', reverse("admin:jobs_job_changelist", query={"batch": batch.pk})
        )

    def progress(self, batch: Batch) -> str:
        return progress_of([batch])[batch.pk].tally

    @admin.display(description="Cost so far")
    def cost(self, batch: Batch) -> str:
        return dollars(progress_of([batch])[batch.pk].spent_micros)
