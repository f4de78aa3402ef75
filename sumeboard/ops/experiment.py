"""Two paid jobs, one fast and one slow, that try Sumeboard's assumptions on the Sume that it is configured for."""

import asyncio
import logging
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler

from jobs import money, upstream, wording
from jobs.actions import wait
from jobs.actions.catalogue import offered_models, refresh_catalogue
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order, Priced, quote, total_micros
from jobs.actions.validate import validate
from jobs.models import CatalogueModel, Job, Status
from jobs.sume import SumeError
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.ops.doctor import Finding
from sumeboard.web.problems import Invalid, Unavailable

PROMPT = "A paper boat drifting on a calm pond"
MODELS_PRICED = 5  # Of each kind, cheapest first by the catalogue.
MOST_SLICES = 36  # Half an hour.
SETTLING_SECONDS = 120


def plan(actor: Actor) -> list[Priced]:
    """The cheapest image and the cheapest clip that need only a prompt. Spends nothing."""
    refresh_catalogue(actor)
    models = sorted(offered_models(), key=lambda model: (model.spec.from_micros is None, model.spec.from_micros))
    chosen = []
    for kind in ("image", "video"):
        orders = [order for model in models if model.spec.kind == kind and (order := _smallest_order(model))]
        quotes = [one for order in orders[:MODELS_PRICED] for one in quote(actor, [order]) if one.micros]
        if not quotes:
            raise Unavailable(f"Sume gave no price for any {kind} model that needs only a prompt. Nothing was spent.")
        chosen.append(min(quotes, key=lambda one: one.micros or 0))
    return chosen


def run(actor: Actor, planned: Sequence[Priced]) -> Iterator[Finding]:
    began = time.monotonic()
    created = create_jobs(
        actor,
        [Order(one.model.pk, one.input) for one in planned],
        key=f"doctor-{uuid.uuid4()}",
        project_id=actor.projects(Role.CREATOR).order_by("pk").values_list("pk", flat=True).first(),
        max_micros=total_micros(planned),
        as_batch=True,
    )
    ids = [job.uuid for job in created.jobs]
    yield Finding("Submit", True, f"Stored both jobs in one step, in {time.monotonic() - began:.1f} s.")

    yield from _wait_in_slices(actor, ids)
    jobs = _once_settled(actor, ids)
    if ended := [(job.ended_at, job.kind, job.model) for job in jobs if job.ended_at]:
        _, kind, model = min(ended)
        yield Finding("First back", True, f"The {kind}, from {model}.")
    for job in jobs:
        yield _outcome(job)
    with _client_warnings() as warnings:
        yield from _listed_under_their_keys(jobs)
        differences = [difference for job in jobs for difference in _differences(job)]
    differences += [record.getMessage() for record in warnings]
    yield Finding("Answers", not differences, " ".join(differences) or "All as the client expects.")


def _smallest_order(model: CatalogueModel) -> Order | None:
    inputs: dict[str, object] = {"prompt": PROMPT}
    for field in model.spec.fields:
        # The first option is usually the cheapest, and the price is shown either way.
        if field.name in ("duration", "resolution", "quality") and (field.options or field.minimum):
            inputs[field.name] = field.options[0] if field.options else field.minimum
    with suppress(Invalid):
        return Order(model.pk, validate(model.spec, inputs))
    return None


def _wait_in_slices(actor: Actor, ids: Sequence[uuid.UUID]) -> Iterator[Finding]:
    pending = wait.find_jobs(actor, ids)
    for number in range(1, MOST_SLICES + 1):
        began = time.monotonic()
        asyncio.run(wait.until_ended(pending, "any", wait.DEFAULT_SECONDS))
        jobs = wait.find_jobs(actor, ids)
        states = ", ".join(f"{job.kind} {job.status}" for job in jobs)
        yield Finding(f"Slice {number}", True, f"{time.monotonic() - began:.1f} s: {states}.")
        if not (pending := [job for job in jobs if not job.terminal and job.status != Status.HELD]):
            return


def _once_settled(actor: Actor, ids: Sequence[uuid.UUID]) -> list[Job]:
    """The cost and the files trail a job's end."""
    deadline = time.monotonic() + SETTLING_SECONDS
    while True:
        jobs = wait.find_jobs(actor, ids)
        if all(_is_settled(job) for job in jobs if job.terminal) or time.monotonic() > deadline:
            return jobs
        time.sleep(0.5)


def _is_settled(job: Job) -> bool:
    return job.cost_micros is not None and all(output.archived for output in job.outputs)


def _outcome(job: Job) -> Finding:
    subject = job.kind.capitalize()
    if job.status != Status.COMPLETED:
        return Finding(subject, False, f"Job {job} is {job.status}. {wording.error_message(job)} See its page.")
    sound = [output for output in job.outputs if output.archived and not output.flagged]
    cost = "not yet known" if job.cost_micros is None else money.as_text(job.cost_micros)
    text = (
        f"Job {job} completed. Files copied and checked: {len(sound)} of {job.outputs_asked}. "
        f"Quoted {money.as_text(job.quote_micros or 0)}, cost {cost}."
    )
    return Finding(subject, _is_settled(job) and len(sound) >= job.outputs_asked, text)


def _listed_under_their_keys(jobs: Sequence[Job]) -> Iterator[Finding]:
    try:
        listed = upstream.sume().jobs().jobs
    except SumeError as error:
        yield Finding("Keys", False, f"The job list could not be read. {error.message}")
        return
    for job in jobs:
        found = [remote.id for remote in listed if remote.key == job.idempotency_key]
        if found == [job.sume_job_id]:
            yield Finding("Keys", True, f"The job list shows the {job.kind} once, under its key.")
        else:
            yield Finding("Keys", False, f"The job list's first page has {len(found)} jobs under the {job.kind}'s key.")


def _differences(job: Job) -> Iterator[str]:
    """What the workers noted, and what reading the job again in each way shows."""
    # An ordinary send leaves one such event; more mean that its answer was a refusal, lost or not understood.
    for event in job.events.filter(status=Status.SUBMITTING)[1:]:
        yield f"Sending the {job.kind}: {event.message}"
    if not job.sume_job_id:
        return
    sume = upstream.sume()
    try:
        brief, whole = sume.status(job.sume_job_id), sume.job(job.sume_job_id)
        if job.terminal and {brief.state, whole.state} != {job.status}:
            yield f"The {job.kind} is {job.status} here, but Sume's reads say {brief.state} and {whole.state}."
        if job.status == Status.COMPLETED and not sume.result(whole).artifacts:
            yield f"The {job.kind}'s result lists no files."
        if not sume.events(job.sume_job_id):
            yield f"The {job.kind} has no readable events."
    except SumeError as error:
        yield f"Reading the {job.kind}: {error.message}"


@contextmanager
def _client_warnings() -> Iterator[list[logging.LogRecord]]:
    logger, handler = logging.getLogger("jobs.sume"), BufferingHandler(capacity=1000)
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
