from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.forms import NewAccountForm
from sumeboard.accounts.switcher import current_project
from sumeboard.team.actions import invitations
from sumeboard.team.people_forms import InvitationForm
from sumeboard.team.views.sso import leave_for_provider
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.links import shareable
from sumeboard.web.paging import whole_number
from sumeboard.web.problems import Conflict
from sumeboard.web.replies import saved


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def invite(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    project = whole_number(request.GET.get("project", "")) or current_project(actor)
    form = InvitationForm(actor, request.POST or None, initial={"projects": [project] if project else []})
    if form.is_valid():
        with faults_shown_on(form):
            issued = form.send()
            context = {"issued": issued, "link": shareable(request, issued.path)}
            return render(request, "team/people/invited.html", context)
    return render(request, "team/people/invite.html", {"form": form})


@login_required
@require_POST
def revoke(request: HttpRequest, invitation_id: int) -> HttpResponse:
    invitations.revoke(Actor.of(request), invitation_id)
    return saved(request, "Invitation revoked. Its link no longer works.", "people")


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def accept(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find_by_link(secret)
    if request.user.is_authenticated:
        raise Conflict(f"This link makes a new account for {invitation}. To use it yourself, sign out first.")
    if "sso" in request.POST:
        return leave_for_provider(request, invitation=invitation.pk)
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        with faults_shown_on(form):
            user = form.save(commit=False)
            invitations.accept(invitation.pk, user)
            login(request, user)
            return redirect(settings.LOGIN_REDIRECT_URL)
    context = {"invitation": invitation, "form": form, "provider": settings.OIDC_NAME}
    return render(request, "team/people/invitation.html", context)
