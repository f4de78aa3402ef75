import json
from functools import partial
from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.text import Truncator

from jobs import wording
from jobs.actions.cancel import cancel
from jobs.actions.recheck import recheck
from jobs.actions.resume import resume
from jobs.admin import again
from jobs.admin.display import EMPTY, dollars, pretty_json
from jobs.admin.files import FileInline
from jobs.admin.filters import VisibleProjects
from jobs.models import Job, JobEvent, Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin, RecordInline


class EventInline(RecordInline):
    model = JobEvent
    fields = ["at", "status", "message", "user"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[JobEvent]:
        return JobEvent.objects.select_related("user")


@admin.register(Job)
class JobAdmin(RecordAdmin[Job]):
    list_display = ["summary", "status", "error_code", "model", "project", "user", "cost", "created_at"]
    list_filter = ["status", "kind", ("project", VisibleProjects), "created_at", "model"]
    search_fields = ["prompt"]
    search_help_text = "Words of the prompt, a job's id or Sume's job id."
    ordering = ["-pk"]
    sortable_by = ["created_at"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = ["check_status", "cancel_jobs", "resume_jobs", "run_again", "move_jobs"]
    inlines = [FileInline, EventInline]
    fieldsets = [
        (None, {"fields": ["status", "error_code", "explanation", "model", "project", "user", "token", "batch"]}),
        ("Money", {"fields": ["quote", "reserved", "cost", "cost_is_estimate"]}),
        ("Request", {"fields": ["asked_for"]}),
        ("Times", {"fields": ["created_at", "accepted_at", "checked_at", "cancel_requested_at", "ended_at"]}),
        (
            "At Sume",
            {
                "classes": ["collapse"],
                "fields": [
                    "sume_job_id",
                    "idempotency_key",
                    "sent",
                    "sends",
                    "unsettled_since",
                    "delay_code",
                    "due_at",
                ],
            },
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        # Joins would make the database sort every job to find a page, so related rows are fetched afterwards.
        return Job.objects.visible_to(Actor.of(request)).prefetch_related("model", "project", "user")

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return []

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Job], search_term: str
    ) -> tuple[QuerySet[Job], bool]:
        """An id is looked up in its index. Anything else is looked for in the prompts."""
        term = search_term.strip()
        if term.startswith("job_"):
            return queryset.filter(sume_job_id=term), False
        try:
            return queryset.filter(uuid=UUID(term.partition(":")[0])), False
        except ValueError:
            return super().get_search_results(request, queryset, search_term)

    @admin.display(description="Prompt")
    def summary(self, job: Job) -> str:
        return Truncator(job.prompt).chars(60) or str(job)

    def explanation(self, job: Job) -> str:
        return wording.explanation(job, Workspace.load()) or EMPTY

    def quote(self, job: Job) -> str:
        return dollars(job.quote_micros)

    def reserved(self, job: Job) -> str:
        return dollars(job.reserved_micros if job.cost_micros is None else None)

    def cost(self, job: Job) -> str:
        return dollars(job.cost_micros)

    def asked_for(self, job: Job) -> str:
        return pretty_json(job.input)

    def sent(self, job: Job) -> str:
        return pretty_json(json.loads(bytes(job.body))) if job.body else EMPTY

    @admin.action(description="Check status")
    def check_status(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.apply(request, jobs, lambda actor, job: recheck(actor, job.uuid).message)

    @admin.action(description="Cancel")
    def cancel_jobs(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.apply(request, jobs, lambda actor, job: cancel(actor, job.uuid).message)

    @admin.action(description="Resume")
    def resume_jobs(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        self.apply(request, jobs, lambda actor, job: resume(actor, job.uuid).message)

    @admin.action(description="Run again…")
    def run_again(self, request: HttpRequest, jobs: QuerySet[Job]) -> HttpResponse | None:
        if "press" in request.POST:
            self.apply(request, jobs, partial(again.accept, request.POST))
            return None
        if not (selected := self.at_most_allowed(request, jobs)):
            return None
        context = self.admin_site.each_context(request) | {"title": "Run again", "opts": self.opts}
        return TemplateResponse(
            request, "admin/jobs/job/again.html", context | again.offers(Actor.of(request), selected)
        )

    @admin.action(description="Move to another project…")
    def move_jobs(self, request: HttpRequest, jobs: QuerySet[Job]) -> HttpResponse | None:
        if selected := self.at_most_allowed(request, jobs):
            return redirect(reverse("move-jobs", query={"job": [str(job.uuid) for job in selected]}))
        return None
