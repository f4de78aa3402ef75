"""The usual htmx way, for comparison: each unfinished row asks for itself. This URLconf adds the least such view."""

from django.contrib.auth.decorators import login_required
from django.shortcuts import render
from django.urls import include, path

from jobs.actions.access import find_job
from jobs.models import Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.studio.cards import Card


@login_required
def row(request, job_id):
    actor = Actor.of(request)
    job = find_job(actor, job_id)
    card = Card(job, actor, Role.CREATOR, may_create=True, workspace=Workspace())
    return render(request, "studio/job/in_list.html", {"card": card, "job": job})


urlpatterns = [path("row/<uuid:job_id>/", row), path("", include("sumeboard.urls"))]
