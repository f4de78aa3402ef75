from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_GET, require_POST

from jobs import money
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client
from sumeboard.spend.actions import statements
from sumeboard.spend.models import Statement
from sumeboard.spend.periods import today
from sumeboard.spend.views.periods import PeriodForm
from sumeboard.web.forms import cleaned
from sumeboard.web.problems import Conflict
from sumeboard.web.spreadsheets import csv_download

PER_PAGE = 30


class StatementForm(PeriodForm):
    client = forms.ModelChoiceField(Client.objects.all(), empty_label="Choose a client")

    field_order = ["client"]


class IssueForm(StatementForm):
    seal = forms.CharField()


@login_required
@require_GET
def page(request: HttpRequest) -> HttpResponse:
    """Those issued so far, and a preview of the next when a client is named."""
    actor = Actor.of(request)
    actor.require_bookkeeper()
    form = StatementForm(request.GET if "client" in request.GET else None, initial=PeriodForm.month_of(today()))
    issued, preview = Statement.objects.visible_to(actor).order_by("-pk"), None
    if form.is_valid():
        preview = statements.preview(actor, form.cleaned_data["client"], form.period)
        issued = issued.filter(client=form.cleaned_data["client"])
    context = {
        "form": form,
        "preview": preview,
        "issued": Paginator(issued, PER_PAGE).get_page(request.GET.get("page")),
        "has_clients": Client.objects.exists(),
    }
    return render(request, "spend/statements/list.html", context)


@login_required
@require_POST
def issue(request: HttpRequest) -> HttpResponse:
    actor, form = Actor.of(request), IssueForm(request.POST)
    actor.require_bookkeeper()
    asked = cleaned(form)
    try:
        statement = statements.issue(actor, asked["client"], form.period, seal=asked["seal"])
    except Conflict as refusal:
        messages.warning(request, refusal.message)
        return redirect(reverse("statements", query={name: request.POST[name] for name in StatementForm.base_fields}))
    return redirect("statement", statement.pk)


@login_required
@require_GET
def show(request: HttpRequest, statement_id: int, *, internal: bool = False) -> HttpResponse:
    paper = statements.find_statement(Actor.of(request), statement_id)
    return render(request, "spend/statements/statement.html", {"paper": paper, "internal": internal})


@login_required
@require_GET
def export(request: HttpRequest, statement_id: int, *, internal: bool = False) -> HttpResponse:
    paper = statements.find_statement(Actor.of(request), statement_id)
    statement = paper.statement
    # The amounts' headings, and the attribute of a line that holds each.
    amounts = {"Cost (USD)": "cost_micros", "Markup (USD)": "margin_micros"} if internal else {}
    amounts["Amount (USD)"] = "billed_micros"
    heading = [statement.client_name, statement.number, statement.start, statement.end]
    rows: list[list[object]] = [["Client", "Statement", "From", "To", "Item", "Project", "Reference", *amounts]]
    for line in paper.lines:
        figures = (money.as_decimal(getattr(line, name)) for name in amounts.values())
        rows.append([*heading, line.get_part_display(), line.project_name, line.reference, *figures])
    return csv_download(slugify(f"{statement}{' internal' if internal else ''}", allow_unicode=True), rows)
