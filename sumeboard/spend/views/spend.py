"""The Spend page, its CSV, and the jobs behind its figures."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from jobs import money
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.accounts.switcher import current_project
from sumeboard.spend import charts
from sumeboard.spend.balance import sume_account
from sumeboard.spend.drilldown import Only, jobs_behind
from sumeboard.spend.periods import YEARS, Period, today
from sumeboard.spend.reports import Report, report
from sumeboard.spend.scopes import NO_CLIENT, Grouping, Scope
from sumeboard.web.forms import RowId, cleaned
from sumeboard.web.spreadsheets import csv_download

JOBS_PER_PAGE = 50
RANKED = (Grouping.PROJECT, Grouping.CLIENT, Grouping.PERSON, Grouping.MODEL)


class Address(forms.Form):
    """The query string that these pages share."""

    month = forms.CharField(required=False)
    start = forms.DateField(required=False)
    end = forms.DateField(required=False)
    project = forms.RegexField(r"^(all|[1-9][0-9]{0,17})$", required=False)
    client = RowId(required=False, min_value=NO_CLIENT)
    person = RowId(required=False)
    token = RowId(required=False)
    model = forms.CharField(required=False, max_length=200, empty_value=None)
    by = forms.TypedChoiceField(required=False, choices=Grouping, coerce=Grouping, empty_value=Grouping.DAY)
    only = forms.TypedChoiceField(required=False, choices=Only, coerce=Only, empty_value=None)
    cursor = RowId(required=False)


@login_required
@require_GET
def page(request: HttpRequest) -> HttpResponse:
    actor, scope, _ = _read(request)
    found = report(actor, scope)
    rankings = [charts.ranking(found, grouping) for grouping in RANKED if getattr(scope, grouping) is None]
    context = {
        "timeline": charts.over_time(found),
        "rankings": [chart for chart in rankings if any(bar.row.key != NO_CLIENT for bar in chart.bars)],
        "groupings": Grouping,
        "account": sume_account(actor),
    }
    return render(request, "spend/report.html", _frame(found) | context)


@login_required
@require_GET
def jobs(request: HttpRequest) -> HttpResponse:
    actor, scope, asked = _read(request)
    lines, older = jobs_behind(actor, scope, only=asked["only"], cursor=asked["cursor"], limit=JOBS_PER_PAGE)
    managed = set(actor.projects(Role.MANAGER).values_list("pk", flat=True))
    context = {
        "lines": lines,
        "older": older,
        "cursor": asked["cursor"],
        "only": asked["only"],
        "kinds": Only,
        "movable": managed & {line.job.project_id for line in lines},
    }
    return render(request, "spend/jobs.html", _frame(report(actor, scope)) | context)


@login_required
@require_GET
def export(request: HttpRequest) -> HttpResponse:
    actor, scope, asked = _read(request)
    grouping = asked["by"]
    rows: list[list[object]] = [
        [grouping.label, "Spent (USD)", "Reserved (USD)", "Of spent, unconfirmed (USD)", "Picks", "Per pick (USD)"]
    ]
    for row in report(actor, scope).by(grouping):
        figures = row.figures
        name = row.label if grouping in RANKED else format(row.key, "%Y-%m-%d" if grouping == Grouping.DAY else "%Y-%m")
        amounts = map(money.as_decimal, (figures.spent, figures.reserved, figures.unconfirmed))
        per_pick = "" if figures.per_pick is None else money.as_decimal(figures.per_pick)
        rows.append([name, *amounts, figures.picks, per_pick])
    return csv_download(f"spend-by-{grouping}-{'-to-'.join(scope.period.query().values())}", rows)


def _read(request: HttpRequest) -> tuple[Actor, Scope, dict[str, Any]]:
    actor, asked = Actor.of(request), cleaned(Address(request.GET))
    if asked["project"]:
        project_id = None if asked["project"] == "all" else int(asked["project"])
    else:
        project_id = project.pk if (project := current_project(actor)) else None
    period = Period.asked(asked["month"], asked["start"], asked["end"])
    return actor, Scope(period, project_id, asked["client"], asked["person"], asked["model"], asked["token"]), asked


def _frame(found: Report) -> dict[str, object]:
    """What the report and its jobs both show: the period, the filters, and the ways to change them."""
    actor, scope, period = found.actor, found.scope, found.scope.period
    known: Any = actor.projects() | actor.money_projects()
    project: Project | None = known.filter(pk=scope.project).first() if scope.project else current_project(actor)
    # Names come from the report alone, so that an id in the address reveals nothing.
    filters = [
        (each.label, next((row.label for row in found.by(each)), "no match"), replace(scope, **{each.value: None}))  # type: ignore[arg-type]
        for each in (Grouping.CLIENT, Grouping.PERSON, Grouping.MODEL)
        if getattr(scope, each) is not None
    ]
    if scope.token:
        filters.append(("Token", f"no. {scope.token}", replace(scope, token=None)))
    this_month = Period.month_of(today())
    oversees = actor.money_projects()
    return {
        "scope": scope,
        "total": found.total,
        "filters": filters,
        "project": project,
        "in_project": replace(scope, project=project.pk) if project else None,
        "everywhere": replace(scope, project=None),
        "earlier": replace(scope, period=period.before) if period.before.start.year in YEARS else None,
        "later": replace(scope, period=period.after) if period.end < today() else None,
        "presets": [
            ("This month", replace(scope, period=this_month)),
            ("Last month", replace(scope, period=this_month.before)),
            ("This year", replace(scope, period=Period(this_month.start.replace(month=1), this_month.end))),
        ],
        "kept": {name: value for name, value in scope.query().items() if name not in period.query()},
        "is_partial": not actor.sees_all_money
        and (known.filter(pk=scope.project) if scope.project else known).exclude(pk__in=oversees).exists(),
    }
