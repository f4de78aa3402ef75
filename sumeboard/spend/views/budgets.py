"""The Budgets page, and its two questions."""

from dataclasses import dataclass
from datetime import date

from django.contrib.auth.decorators import login_required
from django.db.models import Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods
from django_htmx.http import reswap, retarget

from jobs.actions.budgets import may_set, remove_budget, standings
from jobs.budgeting import WARNING_PERCENT, Standing
from jobs.models import Budget, LedgerEntry
from sumeboard.accounts.actor import Actor
from sumeboard.spend.budget_forms import BudgetForm, subject_name, subjects_for
from sumeboard.spend.periods import Period, today
from sumeboard.spend.scopes import Scope
from sumeboard.web.problems import Forbidden, NotFound
from sumeboard.web.replies import overlay, saved


@dataclass(frozen=True)
class Card:
    standing: Standing
    may_set: bool
    first_day: date

    @property
    def name(self) -> str:
        return subject_name(self.standing.budget)

    @property
    def heading(self) -> str:
        budget = self.standing.budget
        return "Projects" if budget.project else "People" if budget.user else "Tokens" if budget.token else "Site"

    @property
    def tone(self) -> str:
        percent = self.standing.percent
        return "error" if percent >= 100 else "warning" if percent >= WARNING_PERCENT else "info"

    @property
    def scope(self) -> Scope:
        budget = self.standing.budget
        period = Period(budget.since or self.first_day, today())
        return Scope(period, project=budget.project_id, person=budget.user_id, token=budget.token_id)


@login_required
@require_GET
def page(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    first_day = LedgerEntry.objects.visible_to(actor).aggregate(day=Min("day"))["day"] or today()
    cards = [Card(each, may_set(actor, each.budget), first_day) for each in standings(actor, Budget.objects.all())]
    sections: dict[str, list[Card]] = {"Site": [], "Projects": [], "People": [], "Tokens": []}
    for card in sorted(cards, key=lambda card: card.name.casefold()):
        sections[card.heading].append(card)
    shown = [(heading, section) for heading, section in sections.items() if section]
    return render(request, "spend/budgets.html", {"sections": shown, "may_add": bool(subjects_for(actor))})


@login_required
@require_http_methods(["GET", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    form = BudgetForm(actor, request.POST or None)
    if not form.subjects:
        raise Forbidden("Budgets are set by managers, finance and administrators, and by a token’s owner.")
    return _ask(request, form)


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, budget_id: int) -> HttpResponse:
    actor = Actor.of(request)
    if not (budget := Budget.objects.visible_to(actor).filter(pk=budget_id).first()):
        raise NotFound("There is no such budget.")
    if not may_set(actor, budget):
        raise Forbidden(f"{budget.who_can_raise_it} can change this budget.")
    if "remove" in request.POST:
        remove_budget(actor, budget)
        return saved(request, f"Removed {budget}.", "budgets")
    return _ask(request, BudgetForm(actor, request.POST or None, budget), standing=Standing.of(budget))


def _ask(request: HttpRequest, form: BudgetForm, **context: object) -> HttpResponse:
    if message := form.submit():
        return saved(request, message, "budgets")
    response = overlay(request, "spend/budgets/question.html", {"form": form, "back": reverse("budgets"), **context})
    return reswap(retarget(response, "#dialog"), "innerHTML")
