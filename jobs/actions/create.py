"""Stores jobs. Nothing is sent from here: only the engine's slice sends."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from jobs import budgeting, money, prices, references, restores
from jobs.actions.access import find_job, project_to_bill
from jobs.actions.posting import post_and_log
from jobs.actions.quote import Order, Priced, quote, total_micros
from jobs.actions.references import keep_from_purge, require_in_project
from jobs.bulk import insert_rows
from jobs.engine import leases, pacing
from jobs.models import Batch, Job, Queue, Reference, Submission
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Conflict, Problem

LONGEST_KEY = 255


class Consent(Enum):
    """Whether the person has agreed to a price that is high or unknown."""

    IMPLIED = auto()  # Scripts cannot be asked, and set `max_micros` instead.
    NOT_ASKED = auto()
    GIVEN = auto()


class ConsentNeeded(Conflict):
    code = "consent_required"

    def __init__(self, micros: int | None) -> None:
        super().__init__("Sume gave no price for this." if micros is None else f"This costs {money.as_text(micros)}.")
        self.micros = micros


@dataclass(frozen=True)
class Created:
    submission: Submission
    repeated: bool

    @property
    def jobs(self) -> JobQuerySet:
        """In the order in which they were asked for."""
        jobs = Job.objects.filter(submission=self.submission).order_by("pk")
        return jobs.for_display(many=bool(self.submission.batch_id))


def create_jobs(
    actor: Actor,
    orders: Sequence[Order],
    *,
    key: str,
    project_id: int | None = None,
    max_micros: int | None = None,
    as_batch: bool = False,
    consent: Consent = Consent.IMPLIED,
) -> Created:
    """Store all of `orders` or none. The same person's same `key` again gets the first answer, and no new job."""
    # On a page, the limit is the price that was shown, which may differ between a click and its repeat.
    limit = max_micros if consent is Consent.IMPLIED else None
    fingerprint = fingerprint_of([[[order.model, order.input] for order in orders], limit, as_batch])
    # Before any other check: a repeat must find its jobs even if the model or the price has changed since.
    if repeat := find_repeat(actor, key, fingerprint, project_id):
        return repeat

    project = project_to_bill(actor, project_id)
    priced = quote(actor, orders, numbered=as_batch)
    try:
        with budgeting.reserving():
            name = f"{len(priced):,} jobs from {actor.token or actor.user}"[:200]
            batch = Batch.objects.create(project=project, user=actor.user, name=name) if as_batch else None
            submission = Submission(user=actor.user, key=key, fingerprint=fingerprint, project=project, batch=batch)
            submit(actor, submission, priced, max_micros=max_micros, consent=consent)
    except IntegrityError:
        if repeat := find_repeat(actor, key, fingerprint, project_id):
            return repeat
        raise
    return Created(submission, repeated=False)


def submit(
    actor: Actor, submission: Submission, priced: Sequence[Priced], *, max_micros: int | None, consent: Consent
) -> list[Job]:
    """Save a new submission and its jobs, if the limit, consent and budgets allow. Call it in `budgeting.reserving`."""
    total = total_micros(priced)
    # A script's limit may be the exact quote that it was given. A page's is the rounded total that it showed.
    exact = total and sum(one.micros or 0 for one in priced)
    _respect_limit(exact if consent is Consent.IMPLIED else total, max_micros)

    # In this order, a repeat never meets the budget that its original used up, and nobody agrees only to be refused.
    submission.save()
    budgeting.admit(submission.project_id, actor.user.pk, actor.token.pk if actor.token else None, total)
    if consent is Consent.NOT_ASKED and needs_consent(total):
        raise ConsentNeeded(total)
    if consent is Consent.GIVEN and needs_consent(total):
        what = f"Agreed to {'an unknown price' if total is None else money.as_text(total)} for {len(priced):,} job(s)."
        audit.record(actor, audit.Topic.CONSENTS, what, project_id=submission.project_id)
    return _store(actor, submission, priced)


def fingerprint_of(request: object) -> str:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


def needs_consent(total_micros: int | None) -> bool:
    return total_micros is None or total_micros > money.to_micros(settings.CONFIRM_ABOVE_USD)


def order_again(job: Job) -> Order:
    return Order(job.model_id, job.input)


def run_again(
    actor: Actor, job_id: UUID, *, key: str, max_micros: int | None = None, consent: Consent = Consent.IMPLIED
) -> Created:
    """A new job like an ended one, at today's price."""
    job = find_job(actor, job_id)
    if not job.terminal:
        raise Conflict("This job has not ended. Check its status, which is free.", code="job_not_ended")
    return create_jobs(
        actor, [order_again(job)], key=key, project_id=job.project_id, max_micros=max_micros, consent=consent
    )


def find_repeat(actor: Actor, key: str, fingerprint: str, project_id: int | None) -> Created | None:
    """What this person's key has already made. A key that is unusable, or was used for something else, is refused."""
    if not key or len(key) > LONGEST_KEY or not key.isprintable():
        message = f"A paid request needs an Idempotency-Key of 1 to {LONGEST_KEY} printable characters."
        raise Problem(message, code="idempotency_key_required")
    if not (first := Submission.objects.filter(user=actor.user, key=key).first()):
        return None
    same_project = project_id in (None, first.project_id) and actor.projects().filter(pk=first.project_id).exists()
    if first.fingerprint != fingerprint or not same_project:
        raise Conflict("This Idempotency-Key was already used for a different request.", code="idempotency_conflict")
    if first.jobs.exclude(project=first.project_id).exists():
        raise Conflict("This request's jobs have since been moved to another project.", code="jobs_moved")
    return Created(first, repeated=True)


def _respect_limit(total: int | None, max_micros: int | None) -> None:
    if max_micros is None:
        return
    limit = money.as_text(max_micros)
    if total is None:
        raise Conflict(f"Sume gave no price, so this cannot be kept within {limit}.", code="price_unknown")
    if total > max_micros:
        raise Conflict(f"The price is {money.as_text(total)}, which is over {limit}.", code="price_over_limit")


def _uuids(submission: Submission, priced: Sequence[Priced]) -> list[UUID]:
    """The same request gets the same ids, and so the same keys at Sume, even if a restore has lost its record."""
    request = [submission.user_id, submission.key, submission.project_id]
    orders = (fingerprint_of([request, place, one.model.pk, one.input]) for place, one in enumerate(priced))
    digests = (salted_hmac("jobs.uuid", order, algorithm="sha256").digest() for order in orders)
    return [UUID(bytes=digest[:16], version=4) for digest in digests]


def _store(actor: Actor, submission: Submission, priced: Sequence[Priced]) -> list[Job]:
    assets = frozenset().union(*(one.assets for one in priced))
    uuids = _uuids(submission, priced)
    if imported := Job.objects.filter(uuid__in=uuids).values_list("uuid", flat=True)[:1]:
        message = f"This request was paid for before the site was restored, and job {imported[0]} has been imported."
        raise Conflict(message, code="already_imported")
    keep_from_purge(assets)
    require_in_project(assets, submission.project)
    not_uploaded = references.request_uploads(assets)
    now = timezone.now()
    first_turn = pacing.first_turn(actor.user, submission.batch)
    shared = Job(
        submission=submission,
        batch=submission.batch,
        project=submission.project,
        user=actor.user,
        token=actor.token,
        quoted_at=now,
        created_at=now,
    )
    rows = [
        {
            "uuid": uuid,
            "model_id": one.model.pk,
            "kind": one.model.router,
            "input": one.input,
            "prompt": one.input.get("prompt", ""),
            "quote_micros": one.micros,
            "price_key": prices.fingerprint(one.model.pk, one.input),
            "delay_code": "uploading" if any(asset.pk in not_uploaded for asset in one.assets) else "",
            "reserved_micros": one.reserved_micros,
            "turn": turn,
        }
        for turn, (uuid, one) in enumerate(zip(uuids, priced, strict=True), start=first_turn)
    ]
    insert_rows(shared, rows)
    jobs = post_and_log(Job.objects.filter(submission=submission))
    uses = zip(jobs, priced, strict=True)
    insert_rows(Reference(), [{"job_id": job.pk, "asset_id": asset.pk} for job, one in uses for asset in one.assets])
    restores.follow_lost(Job.objects.filter(submission=submission))
    leases.summon_on_commit(Queue.JOBS)
    return jobs
