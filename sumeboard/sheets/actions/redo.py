"""Retry failed and Redo rejected: new jobs in the same cells.

A press is paid for once. Its key finds the first answer again, and a cell that already has its new job is neither
failed nor rejected, so another person's press finds nothing to run.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any
from uuid import UUID

from jobs.actions.access import project_to_bill
from jobs.actions.catalogue import offered_model
from jobs.actions.create import Created, fingerprint_of
from jobs.actions.quote import Checked, Checker, Order, Priced, price, total_micros
from jobs.models import CatalogueModel, Job, Submission
from jobs.models.jobs import JobQuerySet
from jobs.sume.catalog import ModelSpec
from sumeboard.accounts.actor import Actor
from sumeboard.sheets import patterns
from sumeboard.sheets.actions import items
from sumeboard.sheets.actions.running import find_places
from sumeboard.sheets.models import Version
from sumeboard.sheets.places import Place, Places, items_of
from sumeboard.sheets.planning import Plan, make_plan
from sumeboard.sheets.preselection import preselected, still_taken
from sumeboard.web.problems import Conflict, Invalid

# Without these it would be another picture, and not the same one from another model.
ESSENTIAL = ("prompt", "aspect_ratio", "duration")


class Which(StrEnum):
    FAILED = "failed"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Redo:
    """What to run again. Whatever is empty stays as each cell last had it."""

    which: Which
    cause: str = ""
    prompt: str = ""
    model: str = ""

    def jobs(self, places: Places) -> JobQuerySet:
        jobs = places.failed() if self.which is Which.FAILED else places.rejected()
        return jobs.filter(error_code=self.cause) if self.cause else jobs


@dataclass(frozen=True)
class Offer:
    orders: dict[int, Priced]
    """By the job that each would replace."""
    left_out: list[str]
    """Settings that the new model does not take, or has its own preselected value for."""

    @property
    def micros(self) -> int | None:
        return total_micros(list(self.orders.values()))

    @property
    def digest(self) -> str:
        return fingerprint_of(sorted(self.orders))


def offer(actor: Actor, places: Places, redo: Redo) -> Offer:
    """Checks and prices, at no cost."""
    project_to_bill(actor, places.batch.project_id)
    jobs, spec = redo.jobs(places), offered_model(redo.model).spec if redo.model else None
    wanted, checker = set(jobs.values_list("pk", flat=True)), Checker(actor)
    spec_of = cache(lambda model_id: CatalogueModel.objects.get(pk=model_id).spec)
    plan = _plan_with(actor, places.version, redo.model) if redo.model and places.version else None
    checked, left_out = dict[int, Checked](), dict[str, None]()
    for place in places.in_rows(places.rows(jobs)):
        if (job := place.job) and job.pk in wanted:
            input = _carried_over(job, spec_of(job.model_id), spec) if spec else dict(job.input)
            if plan:
                input = _preselected_anew(input, job, spec_of(job.model_id), plan, place.row)
            left_out |= dict.fromkeys(name for name, value in job.input.items() if input.get(name) != value)
            checked[job.pk] = _check(checker, Order(redo.model or job.model_id, input), place, redo.prompt)
    return Offer(dict(zip(checked, price(list(checked.values())), strict=True)), list(left_out))


def run(actor: Actor, batch_id: UUID, redo: Redo, payment: items.Payment, *, shown: str = "") -> Created:
    """`shown` is the digest of an offer that the person saw. Other cells than those are not run in its name."""
    places = find_places(actor, batch_id)
    batch, purpose, jobs = places.batch, repr(redo), []
    if not items.was_paid(actor, batch, payment, purpose) and (offered := offer(actor, places, redo)).orders:
        if shown not in ("", offered.digest):
            raise Conflict(f"Other cells are {redo.which} now. Close this and look at the price again.", code="changed")
        again = [(item, offered.orders[pk]) for pk, item in items_of(batch, offered.orders).items()]
        jobs = items.remake(actor, batch, again, payment, purpose=purpose)
    if not (submission := Submission.objects.filter(user=actor.user, key=payment.key).first()):
        raise Conflict(f"No cell is {redo.which} now, so nothing was run.", code="nothing_to_run")
    return Created(submission, repeated=not jobs)


def prompt_words(place: Place) -> dict[str, str]:
    return patterns.words_of(place) | {"prompt": place.job.prompt if place.job else ""}


def _carried_over(job: Job, old: ModelSpec, new: ModelSpec) -> dict[str, Any]:
    needed = {*ESSENTIAL, *(name for name, field in old.accepted.items() if field.media), *new.accepted, *new.groups}
    return {name: value for name, value in job.input.items() if name in needed}


def _plan_with(actor: Actor, version: Version, model_id: str) -> Plan:
    recipe = version.read_recipe().but(models=[model_id])
    return make_plan(actor, version.project, version.sheet, version.read_source(), recipe)


def _preselected_anew(input: dict[str, Any], job: Job, old: ModelSpec, plan: Plan, row: int) -> dict[str, Any]:
    """As a version with the new model would have it, so that such a version keeps the cell and pays nothing."""
    [new] = plan.models
    usual = plan.preselected.get(job.model_id, preselected(old))
    unchosen = {name for name, value in usual.items() if input.get(name) == value} - plan.rows[row].chosen
    kept = {name: value for name, value in input.items() if name not in unchosen}
    return still_taken(plan.preselected[new.pk], new.spec) | kept


def _check(checker: Checker, order: Order, place: Place, template: str) -> Checked:
    try:
        if template:
            prompt = patterns.fill(template, prompt_words(place), field="prompt").strip()
            order = Order(order.model, {**order.input, "prompt": prompt})
        return checker.check(order)
    except Invalid as invalid:
        raise Invalid({name: f"Row {place.row_name}: {fault}" for name, fault in invalid.fields.items()}) from None
