from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from jobs import money
from jobs.actions import budgets
from jobs.models import Budget
from sumeboard.accounts.actor import Actor
from sumeboard.team.actions import invitations, people
from sumeboard.team.people_forms import CapForm, PersonForm
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.links import shareable
from sumeboard.web.replies import saved


@login_required
@require_safe
def roster(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    invitations.require_may_invite(actor)
    context = {"people": people.roster(actor), "invitations": invitations.pending(actor)}
    return render(request, "team/people/roster.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    form = PersonForm(request.POST or None, instance=people.find(actor, user_id))
    if form.is_valid():
        with faults_shown_on(form):
            people.edit(actor, form.instance)
            messages.success(request, "Saved.")
            # Someone who gave up the administrator role may no longer see this page.
            stepped_down = form.instance == actor.user and not form.instance.is_superuser
            return redirect("/") if stepped_down else redirect("person", user_id)
    return _page(request, user_id, form=form)


@login_required
@require_POST
def cap(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    subject = people.find(actor, user_id)
    if "remove" in request.POST:
        for budget in Budget.objects.visible_to(actor).filter(user=subject):
            if budget.period == request.POST["remove"]:
                budgets.remove_budget(actor, budget)
                return saved(request, "Cap removed.", "person", user_id)
    form = CapForm(request.POST)
    if form.is_valid():
        with faults_shown_on(form):
            micros = money.to_micros(form.cleaned_data["usd"])
            budgets.set_budget(actor, Budget(user=subject, period=form.cleaned_data["period"], micros=micros))
            return saved(request, "Cap set.", "person", user_id)
    return _page(request, user_id, cap_form=form)


@login_required
@require_http_methods(["GET", "POST"])
def deactivate(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    subject = people.find(actor, user_id)
    if request.method == "GET":
        people.require_administrator(actor)
        return render(request, "team/people/deactivate.html", {"person": subject})
    people.deactivate(actor, subject)
    return saved(request, f"{subject} is deactivated.", "person", user_id)


@login_required
@require_POST
def reactivate(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    people.reactivate(actor, people.find(actor, user_id))
    return saved(request, "They can sign in again. Their old tokens stay revoked.", "person", user_id)


@login_required
@never_cache
@require_POST
def reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    subject = people.find(actor, user_id)
    link = shareable(request, people.reset_link(actor, subject))
    return render(request, "team/people/reset_link.html", {"person": subject, "link": link})


@login_required
@require_POST
def turn_off_two_factor(request: HttpRequest, user_id: int) -> HttpResponse:
    actor = Actor.of(request)
    people.turn_off_two_factor(actor, people.find(actor, user_id))
    return saved(request, "Two-factor sign-in is off for them.", "person", user_id)


def _page(request: HttpRequest, user_id: int, **posted: PersonForm | CapForm) -> HttpResponse:
    actor = Actor.of(request)
    subject = people.find(actor, user_id)
    context = {
        "person": subject,
        "standings": budgets.standings(actor, subject.budgets.all()),
        "may_cap": budgets.may_set(actor, Budget(user=subject)),
        "form": PersonForm(instance=subject),
        "cap_form": CapForm(),
    }
    return render(request, "team/people/person.html", context | posted)
