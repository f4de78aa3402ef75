from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs import money
from jobs.admin.filters import VisibleProjects
from jobs.models import LedgerEntry
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.accounts.models import ProjectQuerySet


class MoneyProjects(VisibleProjects):
    def projects(self, actor: Actor) -> ProjectQuerySet:
        return actor.projects() | actor.money_projects()


@admin.register(LedgerEntry)
class LedgerAdmin(RecordAdmin[LedgerEntry]):
    list_display = ["id", "day", "kind", "amount", "project", "user", "model", "job_uuid", "reason"]
    list_filter = ["kind", ("project", MoneyProjects), "day"]
    fields = ["kind", "amount", "day", "at", "job_uuid", "project", "user", "token", "model", "reason", "by"]
    search_fields = ["job__uuid"]
    search_help_text = "A job's id."
    ordering = ["-pk"]
    sortable_by = ["id"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[LedgerEntry]:
        # Joins would make the database sort every entry to find a page, so related rows are fetched afterwards.
        return LedgerEntry.objects.visible_to(Actor.of(request)).prefetch_related("job", "project", "user", "model")

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return []

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[LedgerEntry], search_term: str
    ) -> tuple[QuerySet[LedgerEntry], bool]:
        try:
            return queryset.filter(job__uuid=UUID(search_term.strip())) if search_term else queryset, False
        except ValueError:
            return queryset.none(), False

    def amount(self, entry: LedgerEntry) -> str:
        return money.as_text(entry.micros)

    @admin.display(description="Job")
    def job_uuid(self, entry: LedgerEntry) -> str:
        return str(entry.job.uuid)
