from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.timezone import localdate
from django.views.decorators.http import require_http_methods

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, ProjectQuerySet
from sumeboard.spend.actions import moves
from sumeboard.spend.periods import Period
from sumeboard.spend.scopes import Scope
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import Styled
from sumeboard.web.paging import public_id
from sumeboard.web.problems import Conflict


class MoveForm(Styled, forms.Form):
    project = forms.ModelChoiceField(Project.objects.none(), label="Move to", empty_label="Choose a project")
    reason = forms.CharField(max_length=moves.LONGEST_REASON, help_text="Both projects’ managers can read it.")

    def __init__(self, data: Any, targets: ProjectQuerySet) -> None:
        super().__init__(data)
        self.fields["project"].queryset = targets  # type: ignore[attr-defined]


@login_required
@require_http_methods(["GET", "POST"])
def move(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    job_ids = [public_id(text) for text in (request.POST or request.GET).getlist("job")]
    jobs = moves.movable_jobs(actor, job_ids)
    days = [localdate(job.created_at) for job in jobs]
    period = Period(Period.month_of(min(days)).start, Period.month_of(max(days)).end)
    sources, targets = {job.project_id for job in jobs}, moves.targets(actor)
    if len(sources) == 1 and not request.POST:
        targets = targets.exclude(pk__in=sources)
    form = MoveForm(request.POST or None, targets)
    if form.is_valid():
        target = form.cleaned_data["project"]
        try:
            with faults_shown_on(form):
                count = moves.move_jobs(actor, job_ids, target.pk, form.cleaned_data["reason"])
                messages.success(
                    request, f"Moved {count} job{pluralize(count)} to “{target}”." if count else "Already there."
                )
                return redirect(reverse("spend-jobs", query=Scope(period, target.pk).query()))
        except Conflict as refusal:
            form.add_error("project", refusal.message)
    rows = [(job, moves.booked_micros(job)) for job in jobs]
    context = {
        "form": form,
        "rows": rows,
        "total": sum(micros for _, micros in rows),
        "has_targets": targets.exists(),
        "back": Scope(period, min(sources) if len(sources) == 1 else None),
    }
    return render(request, "spend/move.html", context, status=422 if form.errors else 200)
