from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import AuditEntry, Project
from sumeboard.web.forms import Styled
from sumeboard.web.paging import page_of
from sumeboard.web.problems import Forbidden


class FilterForm(Styled, forms.Form):
    topic = forms.ChoiceField(choices=[("", "All topics"), *AuditEntry.Topic.choices], required=False)
    project = forms.ModelChoiceField[Project](None, required=False, empty_label="All projects")

    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(data)
        self.fields["project"].queryset = actor.money_projects()  # type: ignore[attr-defined]


@login_required
@require_GET
def page(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    if not actor.oversees_anything():
        raise Forbidden("The audit log is for managers, finance and administrators.")
    form = FilterForm(actor, request.GET)
    entries = AuditEntry.objects.visible_to(actor).select_related("project")
    if form.is_valid():
        entries = entries.filter(**{name: value for name, value in form.cleaned_data.items() if value})
    else:
        entries = entries.none()
    context = {"form": form, "page": page_of(request, entries)}
    return render(request, "team/audit.html", context)
