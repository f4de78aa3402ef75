from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from jobs import money
from jobs.actions.budgets import may_set, remove_budget
from jobs.models import Budget
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin
from sumeboard.spend.budget_forms import BudgetForm, subject_name


@admin.register(Budget)
class BudgetAdmin(RecordAdmin[Budget]):
    """It asks with the Budgets page's forms, which offer only the subjects that this person oversees."""

    list_display = ["subject", "period", "limit", "used"]
    list_filter = ["period"]
    fields = ["subject", "period", "limit", "used"]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Budget]:
        return Budget.objects.visible_to(Actor.of(request)).select_related("project", "user", "token__user")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("jobs.add_budget")

    def has_set_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("jobs.change_budget")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return self._ask(request, "Set a budget", BudgetForm(Actor.of(request), request.POST or None))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        budget = self.get_object(request, unquote(object_id))
        if not (budget and self.has_set_permission(request) and may_set(Actor.of(request), budget)):
            return super().change_view(request, object_id, form_url, extra_context)
        return self._ask(request, f"Change {budget}", BudgetForm(Actor.of(request), request.POST or None, budget))

    def _ask(self, request: HttpRequest, title: str, form: BudgetForm) -> HttpResponse:
        if message := form.submit():
            messages.success(request, message)
            return redirect("admin:jobs_budget_changelist")
        context = self.admin_site.each_context(request) | {"title": title, "opts": self.opts, "form": form}
        return TemplateResponse(request, "admin/form_page.html", context)

    @admin.display(description="For")
    def subject(self, budget: Budget) -> str:
        return subject_name(budget)

    def limit(self, budget: Budget) -> str:
        return money.as_text(budget.micros)

    def used(self, budget: Budget) -> str:
        return money.as_text(budget.used_micros())

    @admin.action(description="Remove", permissions=["set"])
    def remove(self, request: HttpRequest, budgets: QuerySet[Budget]) -> None:
        self.apply(request, budgets, _remove)


def _remove(actor: Actor, budget: Budget) -> str:
    remove_budget(actor, budget)
    return "Removed."
