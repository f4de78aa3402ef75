"""Running a few rows first, and seeing them beside the recipe."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from jobs import wording
from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.sheets.actions import versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.models import Cell, Version
from sumeboard.sheets.planning.previews import Comparison
from sumeboard.sheets.views.making.checkout import Checkout, pay
from sumeboard.sheets.views.making.controls import Tick
from sumeboard.shell import shell_regions
from sumeboard.web.live import Region, changes, refresh_view
from sumeboard.web.replies import overlay

ROWS_TICKED = 3
ROWS_OFFERED = 50
RESULTS_SHOWN = 24


@login_required
@require_http_methods(["GET", "POST"])
def pilot(request: HttpRequest, version_id: UUID) -> HttpResponse:
    actor, back = Actor.of(request), reverse("batch-draft", args=[version_id])

    def run(payment: Payment) -> str:
        versions.confirm(actor, version_id, payment, pilot=request.POST.getlist("rows"))
        return back

    if request.method == "POST" and "reprice" not in request.POST:
        return pay(request, run, back=back)
    version, keys = versions.find_version(actor, version_id), request.POST.getlist("rows")
    if request.method == "GET":
        keys = [tick.value for tick in _offered(versions.rehearse(actor, version)[1], [])[:ROWS_TICKED]]
    preview = versions.preview(actor, version_id, pilot=keys)
    context = {"ticks": _offered(preview.comparison, keys), "checkout": Checkout.of(version, preview), "back": back}
    return overlay(request, "sheets/making/pilot.html", context)


@refresh_view
def refresh(request: HttpRequest, version_id: UUID) -> HttpResponse:
    return changes(request, [*shell_regions(request), results(Actor.of(request), version_id)])


def results(actor: Actor, version_id: UUID) -> Region:
    """What the batch of this name has made so far, while some of its rows have not been run."""
    version = Version.objects.visible_to(actor).defer("table", "recipe").filter(uuid=version_id).first()
    sheet = version.namesake() if version else None
    cells = Cell.objects.filter(version=sheet.current_id) if sheet else Cell.objects.none()
    is_pilot = cells.filter(item=None).exists()
    run = cells.filter(item__job__project=F("version__project")) if is_pilot else cells.none()
    shown = list(run.values_list("row_name", "variant", "item__job", "item__job__version")[:RESULTS_SHOWN])

    def draw() -> str:
        jobs = Job.objects.for_display().in_bulk([job_id for _, _, job_id, _ in shown])
        tiles = [(name, variant, jobs[job_id], wording.state(jobs[job_id])) for name, variant, job_id, _ in shown]
        return render_to_string("sheets/making/pilot_results.html", {"tiles": tiles, "sheet": sheet})

    return Region.of_one("pilot", shown, draw)


def _offered(comparison: Comparison, keys: list[str]) -> list[Tick]:
    rows = [row.planned for row in comparison.rows if any(job.is_new for job in row.jobs)][:ROWS_OFFERED]
    return [Tick("rows", one.row.key, one.name, one.row.key in keys, one.prompt) for one in rows]
