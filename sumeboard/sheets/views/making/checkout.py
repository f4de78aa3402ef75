"""The price of a run and the button that pays it. Any page that previews a run can show and answer these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from jobs.actions.create import Consent, ConsentNeeded
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.sheets.actions import versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.models import Sheet, Version
from sumeboard.sheets.planning.previews import Cost, Preview
from sumeboard.shell.paying import INCOMPLETE, PayingForm
from sumeboard.web.problems import Conflict, Problem
from sumeboard.web.replies import go_to, overlay


@dataclass(frozen=True)
class Checkout:
    """What `sheets/checkout.html` shows."""

    project: Project
    cost: Cost
    figures: str
    """Such as “120 × 3 = 360 images”."""
    verb: str
    url: str
    obstacle: str = ""
    """What must be put right before anything can be run."""
    note: str = ""
    pilot_url: str = ""
    form: PayingForm = field(default_factory=lambda: PayingForm(auto_id=False))

    @classmethod
    def of(cls, version: Version, preview: Preview) -> Self:
        plan, obstacle = preview.plan, _obstacle(version, preview)
        figures = plan.figures if plan.variants else f"{len(plan.rows):,} row{pluralize(len(plan.rows))}"
        made = sum(not job.is_new for job in preview.comparison.jobs)
        can_pilot = preview.to_make and len(plan.rows) > 1 and not (plan.recipe_faults or version.is_superseded)
        verb = f"Run {preview.to_make:,}" if version.is_draft else "Run the rest"
        return cls(
            project=version.project,
            cost=preview,
            figures=figures,
            verb=verb if preview.to_make else "Save this version" if made and not obstacle else "Run",
            url=reverse("batch-confirm", args=[version.uuid]),
            obstacle=obstacle,
            note=_already_run(made, preview.to_make) if made else "",
            pilot_url=reverse("batch-pilot", args=[version.uuid]) if can_pilot else "",
        )


def _obstacle(version: Version, preview: Preview) -> str:
    if version.is_superseded:
        return "This batch has a newer version."
    if faults := preview.plan.recipe_faults:
        return " ".join(dict.fromkeys(fault.message for fault in faults[:3]))
    if faulty := sum(bool(row.faults) for row in preview.plan.rows):
        return f"{faulty:,} {pluralize(faulty, 'row has,rows have')} an error, and no price yet."
    return "" if preview.to_make or version.is_draft else "Every row has been run."


def _already_run(made: int, to_make: int) -> str:
    if not to_make:
        return "All run already, so nothing is charged."
    return f"{made:,} already run and not charged again. The price is for the other {to_make:,}."


def pay(request: HttpRequest, run: Callable[[Payment], str], *, back: str) -> HttpResponse:
    """Answers a paying button. `run` spends, and returns where to go. A high or unknown price is asked about first."""
    form = PayingForm(request.POST)
    if not form.is_valid():
        raise Problem(INCOMPLETE)
    try:
        return go_to(request, run(Payment(form.idempotency_key(), form.max_micros, form.consent)))
    except ConsentNeeded as needed:
        micros = needed.micros
    except Conflict as conflict:
        if conflict.code != "price_unknown" or form.consent is Consent.GIVEN:
            raise
        micros = None
    return overlay(request, "sheets/making/consent.html", {"form": form, "micros": micros, "back": back})


@login_required
@require_POST
def confirm(request: HttpRequest, version_id: UUID) -> HttpResponse:
    def run(payment: Payment) -> str:
        version = versions.confirm(Actor.of(request), version_id, payment)
        return reverse("batch", args=[Sheet.objects.get(versions=version).batch.uuid])

    return pay(request, run, back=reverse("batch-draft", args=[version_id]))
