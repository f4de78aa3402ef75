from copy import copy

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from sumeboard.accounts.actions import projects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Project, Role
from sumeboard.accounts.switcher import switch_project
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import Styled
from sumeboard.web.links import if_ours
from sumeboard.web.paging import whole_number
from sumeboard.web.replies import overlay, saved


class ProjectForm(Styled, forms.ModelForm[Project]):
    """Has only the fields that the actor may change."""

    client = forms.ModelChoiceField[Client](None, required=False, empty_label="No client")

    class Meta:
        model = Project
        fields = projects.DETAILS

    def __init__(self, actor: Actor, project: Project, data: dict[str, str] | None) -> None:
        super().__init__(data, instance=copy(project))
        self.fields["client"].queryset = Client.objects.visible_to(actor)  # type: ignore[attr-defined]
        self.fields = {name: self.fields[name] for name in projects.editable_details(actor, project)}


class MemberForm(Styled, forms.Form):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"list": "colleagues", "autocomplete": "off"}))
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.CREATOR)


@login_required
@require_GET
def index(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    known = projects.known_projects(actor).order_by(F("archived_at").desc(nulls_first=True), "name")
    roles = {each.project_id: each.get_role_display() for each in actor.user.memberships.all()}
    sizes = dict(actor.money_projects().annotate(size=Count("memberships")).values_list("pk", "size"))
    rows = [(project, roles.get(project.pk), sizes.get(project.pk)) for project in known]
    return render(request, "team/projects.html", {"actor": actor, "rows": rows})


@login_required
@require_http_methods(["GET", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    projects.require_may_create(actor)
    form = ProjectForm(actor, Project(), request.POST.dict() or None)
    if form.is_valid():
        with faults_shown_on(form):
            project = projects.create_project(actor, form.instance)
            return saved(request, f"Created “{project}”. Now add its members.", "project", project.pk)
    return render(request, "team/new_project.html", {"form": form})


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, project_id: int) -> HttpResponse:
    actor = Actor.of(request)
    project = projects.find_project(actor, project_id)
    form = ProjectForm(actor, project, request.POST.dict() if request.method == "POST" else None)
    if form.is_valid():
        with faults_shown_on(form):
            projects.edit_project(actor, form.instance)
            return saved(request, "Saved.", "project", project.pk)
    return _page(request, project, form=form)


@login_required
@require_POST
def set_member(request: HttpRequest, project_id: int) -> HttpResponse:
    actor = Actor.of(request)
    project = projects.managed_project(actor, project_id)
    form = MemberForm(request.POST)
    if form.is_valid():
        with faults_shown_on(form):
            person = projects.find_person(actor, project, form.cleaned_data["username"])
            role = projects.set_member(actor, project, person, form.cleaned_data["role"]).get_role_display()
            return saved(request, f"{person} is now a {role.lower()}.", "project", project.pk)
    return _page(request, project, member_form=form)


@login_required
@require_http_methods(["GET", "POST"])
def remove_member(request: HttpRequest, project_id: int, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    project = projects.managed_project(actor, project_id)
    member = projects.find_member(actor, project, user_id)
    if request.method == "GET":
        return overlay(request, "team/remove_member.html", {"member": member, "back": _url(project)})
    projects.remove_member(actor, project, member.user)
    return saved(request, f"Removed {member.user}.", "projects" if member.user == actor.user else _url(project))


@login_required
@require_POST
def archive(request: HttpRequest, project_id: int, archived: bool) -> HttpResponse:
    actor = Actor.of(request)
    project = projects.find_project(actor, project_id)
    projects.set_archived(actor, project, archived)
    return saved(request, f"{'Archived' if archived else 'Restored'} “{project}”.", _url(project))


@login_required
@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    switch_project(Actor.of(request), whole_number(request.POST.get("project", "")) or 0)
    return redirect(if_ours(request, request.POST.get("next", ""), otherwise="create"))


def _page(request: HttpRequest, project: Project, **refused: forms.BaseForm) -> HttpResponse:
    actor = Actor.of(request)
    context = {
        "actor": actor,
        "project": project,
        "manages": actor.has(Role.MANAGER, project.pk),
        "may_open": actor.has(Role.VIEWER, project.pk),
        "oversees": actor.money_projects().filter(pk=project.pk).exists(),
        "members": projects.members(actor, project),
        "colleagues": projects.suggested_people(actor, project),
        "roles": Role.choices,
        "form": ProjectForm(actor, project, None),
        "member_form": MemberForm(),
    }
    return render(request, "team/project.html", context | refused)


def _url(project: Project) -> str:
    return reverse("project", args=[project.pk])
