"""A job's page, and the buttons that a job has wherever it appears."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from jobs import wording
from jobs.actions.access import find_job
from jobs.actions.answers import Answer
from jobs.actions.budgets import tightest
from jobs.actions.cancel import cancel as cancel_job
from jobs.actions.create import order_again, run_again
from jobs.actions.quote import quote, total_micros
from jobs.actions.recheck import recheck
from jobs.actions.resume import resume
from jobs.actions.timeline import timeline as timeline_of
from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.shell.paying import INCOMPLETE, PayingForm
from sumeboard.studio import rows
from sumeboard.studio.views.create import started
from sumeboard.web.live import refresh_view
from sumeboard.web.problems import NotFound, Problem
from sumeboard.web.replies import done, overlay

IN_FULL = "studio/job/in_full.html"


@login_required
@require_GET
def page(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = find_job(Actor.of(request), job_id)
    region = rows.jobs_region(request, _glance(request, job_id), IN_FULL)
    return render(request, "studio/job.html", {"job": job, "region": region})


@refresh_view
def refresh(request: HttpRequest, job_id: UUID) -> HttpResponse:
    glances = _glance(request, job_id)
    return rows.refresh(request, glances, [rows.jobs_region(request, glances, IN_FULL)])


@login_required
@require_GET
def timeline(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """Asked for only while Details is open, because Sume's events take a request."""
    actor = Actor.of(request)
    return overlay(
        request, "studio/job/timeline.html", {"entries": timeline_of(actor, find_job(actor, job_id), ask_sume=True)}
    )


@login_required
@require_POST
def check(request: HttpRequest, job_id: UUID) -> HttpResponse:
    return _tell(request, recheck(Actor.of(request), job_id))


@login_required
@require_POST
def cancel(request: HttpRequest, job_id: UUID) -> HttpResponse:
    return _tell(request, cancel_job(Actor.of(request), job_id))


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def again(request: HttpRequest, job_id: UUID) -> HttpResponse:
    actor = Actor.of(request)
    if request.method == "GET":
        job = find_job(actor, job_id)
        total = total_micros(quote(actor, [order_again(job)]))
        context = {"job": job, "total": total, "standing": tightest(actor, job.project_id), "back": _url(job)}
        return overlay(request, "studio/job/again.html", {**context, "form": PayingForm()})
    form = PayingForm(request.POST)
    if not form.is_valid():
        raise Problem(INCOMPLETE)
    created = run_again(actor, job_id, key=form.idempotency_key(), max_micros=form.max_micros, consent=form.consent)
    return started(request, created)


@login_required
@require_http_methods(["GET", "POST"])
def consent(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """Lets a manager abandon or resend a job that Sume may already have charged for."""
    actor = Actor.of(request)
    if request.method == "GET":
        job = find_job(actor, job_id)
        return overlay(request, "studio/job/consent.html", {"job": job, "cost": wording.cost(job), "back": _url(job)})
    action = resume if request.POST.get("choice") == "resend" else cancel_job
    return _tell(request, action(actor, job_id, accept_charge="accept_charge" in request.POST))


def _glance(request: HttpRequest, job_id: UUID) -> list[rows.Glance]:
    if glances := rows.glance_at(Job.objects.visible_to(Actor.of(request)).filter(uuid=job_id)):
        return glances
    raise NotFound("There is no such job.")


def _tell(request: HttpRequest, answer: Answer) -> HttpResponse:
    return done(request, answer.message, then=_url(answer.job))


def _url(job: Job) -> str:
    return reverse("job", args=[job.uuid])
