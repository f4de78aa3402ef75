from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from jobs import money
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin, RecordInline
from sumeboard.spend.models import Statement, StatementLine


class Amounts:
    def cost(self, row: Statement | StatementLine) -> str:
        return money.as_text(row.cost_micros)

    def billed(self, row: Statement | StatementLine) -> str:
        return money.as_text(row.billed_micros)


class LineInline(Amounts, RecordInline):
    model = StatementLine
    fields = ["project_name", "reference", "part", "cost", "billed"]
    readonly_fields = ["cost", "billed"]


@admin.register(Statement)
class StatementAdmin(Amounts, RecordAdmin[Statement]):
    list_display = ["__str__", "period", "cost", "billed", "issued_at"]
    list_filter = ["issued_at"]
    search_fields = ["client_name"]
    fields = ["client_name", "number", "period", "markup_percent", "cost", "billed", "issued_at", "issued_by"]
    inlines = [LineInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Statement]:
        return Statement.objects.visible_to(Actor.of(request))

    def view_on_site(self, statement: Statement) -> str:
        return reverse("statement", args=[statement.pk])
