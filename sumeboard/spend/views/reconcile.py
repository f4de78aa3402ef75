from collections import Counter
from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from jobs.actions.imports import import_targets
from sumeboard.accounts.actor import Actor
from sumeboard.spend.actions import findings, reconcile
from sumeboard.spend.models import Finding, Reconciliation
from sumeboard.spend.periods import today
from sumeboard.spend.views.periods import PeriodForm
from sumeboard.web.forms import RowId, RowsField, cleaned
from sumeboard.web.problems import Conflict

Kind = Finding.Kind
PER_PAGE = 100
RECENT = 12


class Start(forms.Form):
    since = forms.DateField(required=False)


class Address(forms.Form):
    kind = forms.ChoiceField(choices=Kind, required=False)
    after = RowId(required=False)


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    actor.require_bookkeeper()
    since = cleaned(Start(request.GET))["since"]
    initial = {"start": since, "end": today()} if since else PeriodForm.month_of(today())
    form = PeriodForm(request.POST or None, initial=initial)
    if form.is_valid():
        return redirect("reconciliation", reconcile.begin(actor, form.period).pk)
    recent = Reconciliation.objects.visible_to(actor).order_by("-pk")[:RECENT]
    return render(request, "spend/reconcile/start.html", {"form": form, "recent": recent})


@login_required
@require_GET
def show(request: HttpRequest, reconciliation_id: int) -> HttpResponse:
    actor = Actor.of(request)
    run = reconcile.find_reconciliation(actor, reconciliation_id)
    if not (run.is_done or run.trouble):
        return render(request, "spend/reconcile/findings.html", {"run": run, "is_reading": True})
    asked = cleaned(Address(request.GET))
    sums = run.findings.values("kind").annotate(
        count=Count("pk"),
        left=Count("pk", filter=Q(outcome="")),
        ours=Sum("our_micros", default=0),
        theirs=Sum("sume_micros", default=0),
    )
    totals = {row["kind"]: row for row in sums}
    kind = asked["kind"] or next((kind for kind in Kind if kind in totals and totals[kind]["left"]), Kind.MATCHED)
    of_kind = run.findings.filter(kind=kind, pk__gt=asked["after"] or 0).order_by("pk")
    rows = list(of_kind.select_related("job__project")[: PER_PAGE + 1])
    context = {
        "run": run,
        "kinds": [(each, totals.get(each)) for each in Kind],
        "kind": kind,
        "ours": sum(row["ours"] for row in totals.values()),
        "theirs": sum(row["theirs"] for row in totals.values()),
        "agrees": run.is_done and totals.keys() <= {Kind.MATCHED},
        "rows": rows[:PER_PAGE],
        "after": rows[PER_PAGE - 1].pk if len(rows) > PER_PAGE else None,
        "may_act": kind in (Kind.DIFFERENT, Kind.ONLY_AT_SUME) and not all(row.outcome for row in rows),
        "projects": import_targets(actor),
        "member_of": set(actor.projects().values_list("pk", flat=True)),
        "sees_prompts": actor.is_administrator,
    }
    return render(request, "spend/reconcile/findings.html", context)


@login_required
@require_POST
def carry_on(request: HttpRequest, reconciliation_id: int) -> HttpResponse:
    return redirect("reconciliation", reconcile.carry_on(Actor.of(request), reconciliation_id).pk)


@login_required
@require_POST
def correct(request: HttpRequest, reconciliation_id: int) -> HttpResponse:
    actor = Actor.of(request)
    run = reconcile.find_reconciliation(actor, reconciliation_id)
    return _apply(request, run, Kind.DIFFERENT, partial(findings.correct, actor), "Corrected")


@login_required
@require_POST
def take_in(request: HttpRequest, reconciliation_id: int) -> HttpResponse:
    actor = Actor.of(request)
    run = reconcile.find_reconciliation(actor, reconciliation_id)
    form = forms.Form(request.POST)
    form.fields["project"] = forms.ModelChoiceField(import_targets(actor))
    action = partial(findings.take_in, actor, project=cleaned(form)["project"])
    return _apply(request, run, Kind.ONLY_AT_SUME, action, "Imported")


def _apply(
    request: HttpRequest, run: Reconciliation, kind: str, action: Callable[[Finding], None], done: str
) -> HttpResponse:
    """To the ticked findings, or to all that the page showed. One's refusal does not stop the rest."""
    form, name = forms.Form(request.POST), "shown" if "all" in request.POST else "finding"
    form.fields[name] = RowsField(run.findings.all(), required=False)
    chosen = cleaned(form)[name]
    count, refusals = 0, Counter[str]()
    for finding in chosen.order_by("pk")[:PER_PAGE]:
        try:
            action(finding)
            count += 1
        except Conflict as refusal:
            refusals[refusal.message] += 1
    if count:
        messages.success(request, f"{done} {count} job{pluralize(count)}.")
    elif not refusals:
        messages.info(request, "Select the jobs first.")
    for message, times in refusals.items():
        messages.warning(request, f"Skipped {times}: {message}")
    return redirect(reverse("reconciliation", args=[run.pk], query={"kind": kind}))
