from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods

from sumeboard.accounts.actions import clients
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client
from sumeboard.web.faults import faults_shown_on
from sumeboard.web.forms import Styled
from sumeboard.web.replies import saved


class ClientForm(Styled, forms.ModelForm[Client]):
    class Meta:
        model = Client
        fields = ["name", "markup_percent"]


@login_required
@require_GET
def index(request: HttpRequest) -> HttpResponse:
    listed = clients.all_clients(Actor.of(request)).annotate(project_count=Count("projects")).order_by("name")
    return render(request, "team/clients.html", {"clients": listed})


@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, client_id: int | None = None) -> HttpResponse:
    actor = Actor.of(request)
    client = Client() if client_id is None else clients.find_client(actor, client_id)
    # Before the form, whose check for a taken name would tell others who the clients are.
    actor.require_bookkeeper()
    form = ClientForm(request.POST or None, instance=client)
    if form.is_valid():
        with faults_shown_on(form):
            return saved(request, f"Saved “{clients.save_client(actor, client)}”.", "clients")
    return render(request, "team/client.html", {"form": form})
