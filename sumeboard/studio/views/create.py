"""The Create page: the composer and the board."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.middleware import HtmxDetails

from jobs.actions.access import find_job, project_to_bill
from jobs.actions.budgets import tightest
from jobs.actions.create import ConsentNeeded, Created, create_jobs
from jobs.actions.files import find_asset
from jobs.actions.quote import quote, total_micros
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.accounts.switcher import current_project, switch_project
from sumeboard.library.actions.presets import find_preset
from sumeboard.studio import rows
from sumeboard.studio.board import PAGE_SIZE, WHOSE, Board
from sumeboard.studio.composer import starts
from sumeboard.studio.composer.drafts import keep_draft, kept_draft, named_project, posted_composer
from sumeboard.studio.composer.form import Composer, Draft
from sumeboard.studio.composer.offer import Offer
from sumeboard.studio.composer.price import price_of
from sumeboard.web.live import refresh_view
from sumeboard.web.paging import public_id, whole_number
from sumeboard.web.problems import Conflict, Problem
from sumeboard.web.replies import done

BOARD_CHOICES = {"view": tuple(PAGE_SIZE), "whose": WHOSE}


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def create(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _generate(request)
    for name, choices in BOARD_CHOICES.items():
        if request.GET.get(name) in choices:
            request.session[f"board-{name}"] = request.GET[name]
    actor = Actor.of(request)
    if not (project := current_project(actor)):
        return render(request, "studio/no_project.html")
    offer = Offer(actor)
    project, start = _start(request, project, offer)
    form = Composer(actor, project, offer, start or kept_draft(request, project))
    if not start:
        return _page(request, form)
    keep_draft(request, form)
    return _page(
        request,
        form,
        has_own_prompt="preset" not in request.GET and request.GET.get("as") != "reference",
        losses=starts.losses(start, form),
    )


@login_required
@require_POST
def compose(request: HttpRequest) -> HttpResponse:
    """Fits the options to the chosen model, and prices them. It spends nothing."""
    form = posted_composer(request)
    project_to_bill(form.actor, form.project.pk)
    price = price_of(form)
    keep_draft(request, form)
    if not HtmxDetails(request):
        return _page(request, form, price=price)
    context = {"form": form, "price": price, "standing": tightest(form.actor, form.project.pk)}
    return render(request, "studio/composer/changed.html", {**context, "relist": "relist" in request.POST})


@refresh_view
def refresh(request: HttpRequest) -> HttpResponse:
    project = named_project(Actor.of(request), request.GET.get("project", ""))
    board = Board(request, project, **{name: request.GET.get(name, "") for name in BOARD_CHOICES})
    return rows.refresh(request, board.glances, board.regions(), busy=board.has_moving_batch)


def started(request: HttpRequest, created: Created) -> HttpResponse:
    again = "That had already started, so it was not sent twice. Press again for another."
    return done(request, again if created.repeated else "Started.", then="create", level="success")


def _start(request: HttpRequest, project: Project, offer: Offer) -> tuple[Project, Draft | None]:
    """The draft that the address asks for, and its project: work built on a result stays in that result's."""
    actor, query = Actor.of(request), request.GET
    if "from" in query:
        asset = find_asset(actor, public_id(query["from"]))
        home = asset.project
        draft = starts.from_result(asset, query.get("as", "reference"), offer, kept_draft(request, home))
    elif "reuse" in query:
        job = find_job(actor, public_id(query["reuse"]))
        home, draft = job.project, starts.from_job(job)
    elif "preset" in query:
        preset = find_preset(actor, whole_number(query["preset"]) or 0)
        home = preset.project or project
        draft = starts.from_preset(preset, kept_draft(request, home))
    else:
        return project, None
    if home != project:
        switch_project(actor, home.pk)
    return home, draft


def _generate(request: HttpRequest) -> HttpResponse:
    form, question = posted_composer(request, submitted=True), None
    keep_draft(request, form)
    if form.is_valid():
        try:
            return started(request, _pay(form))
        except ConsentNeeded as needed:
            question = needed
        except Problem as problem:
            form.refuse(problem)
    if HtmxDetails(request):
        return render(request, "studio/composer/refused.html", {"form": form, "question": question})
    return _page(request, form, question=question)


def _pay(form: Composer) -> Created:
    orders, limit = form.orders(), form.max_micros
    try:
        return create_jobs(
            form.actor,
            orders,
            key=form.idempotency_key(),
            project_id=form.project.pk,
            max_micros=limit,
            consent=form.consent,
        )
    except Conflict as conflict:
        if limit is not None and conflict.code in ("price_over_limit", "price_unknown"):
            # The price is not the one that was shown, so the person is asked about the real one.
            raise ConsentNeeded(total_micros(quote(form.actor, orders))) from conflict
        raise


def _page(request: HttpRequest, form: Composer, **context: object) -> HttpResponse:
    actor, project = form.actor, form.project
    may_generate = actor.billable_projects().filter(pk=project.pk).exists()
    usual = {"view": "grid", "whose": "mine" if may_generate else "all"}
    board = Board(request, project, **{name: request.session.get(f"board-{name}", usual[name]) for name in usual})
    context |= {"form": form, "board": board, "may_generate": may_generate, "standing": tightest(actor, project.pk)}
    return render(request, "studio/create.html", context)
