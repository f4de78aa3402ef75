"""Stores jobs. Nothing is sent from here: only the engine's slice sends."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils import timezone

from jobs import money
from jobs.actions.access import find_job, project_to_bill
from jobs.actions.quote import Order, Priced, quote, total_micros
from jobs.engine import leases, pacing
from jobs.models import Batch, Job, Queue, Submission
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Conflict, Problem

LONGEST_KEY = 255


@dataclass(frozen=True)
class Created:
    submission: Submission
    repeated: bool

    @property
    def jobs(self) -> JobQuerySet:
        """In the order in which they were asked for."""
        return Job.objects.filter(submission=self.submission).for_display().order_by("pk")


def create_jobs(
    actor: Actor,
    orders: Sequence[Order],
    *,
    key: str,
    project_id: int | None = None,
    max_micros: int | None = None,
    as_batch: bool = False,
) -> Created:
    """Store all of `orders` or none. The same person's same `key` again gets the first answer, and no new job."""
    if not key or len(key) > LONGEST_KEY or not key.isprintable():
        message = f"A paid request needs an Idempotency-Key of 1 to {LONGEST_KEY} printable characters."
        raise Problem(message, code="idempotency_key_required")
    asked = [[[order.model, order.input] for order in orders], max_micros, as_batch]
    fingerprint = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
    # Before any other check: a repeat must find its jobs even if the model or the price has changed since.
    if repeat := _repeat(actor, key, fingerprint, project_id):
        return repeat

    project = project_to_bill(actor, project_id)
    priced = quote(actor, orders, numbered=as_batch)
    _respect_limit(total_micros(priced), max_micros)
    try:
        with transaction.atomic():
            name = f"{len(priced):,} jobs from {actor.token or actor.user}"[:200]
            batch = Batch.objects.create(project=project, user=actor.user, name=name) if as_batch else None
            submission = Submission.objects.create(
                user=actor.user, key=key, fingerprint=fingerprint, project=project, batch=batch
            )
            _store(actor, submission, priced)
    except IntegrityError:
        if repeat := _repeat(actor, key, fingerprint, project_id):
            return repeat
        raise
    return Created(submission, repeated=False)


def order_again(job: Job) -> Order:
    return Order(job.model_id, job.input)


def run_again(actor: Actor, job_id: UUID, *, key: str, max_micros: int | None = None) -> Created:
    """A new job like an ended one, at today's price."""
    job = find_job(actor, job_id)
    if not job.terminal:
        raise Conflict("This job has not ended. Check its status, which is free.", code="job_not_ended")
    return create_jobs(actor, [order_again(job)], key=key, project_id=job.project_id, max_micros=max_micros)


def _repeat(actor: Actor, key: str, fingerprint: str, project_id: int | None) -> Created | None:
    if not (first := Submission.objects.filter(user=actor.user, key=key).first()):
        return None
    same_project = project_id in (None, first.project_id) and actor.projects().filter(pk=first.project_id).exists()
    if first.fingerprint != fingerprint or not same_project:
        raise Conflict("This Idempotency-Key was already used for a different request.", code="idempotency_conflict")
    return Created(first, repeated=True)


def _respect_limit(total: int | None, max_micros: int | None) -> None:
    if max_micros is None:
        return
    limit = money.as_text(max_micros)
    if total is None:
        raise Conflict(f"Sume gave no price, so this cannot be kept within {limit}.", code="price_unknown")
    if total > max_micros:
        raise Conflict(f"The price is {money.as_text(total)}, which is over {limit}.", code="price_over_limit")


def _store(actor: Actor, submission: Submission, priced: Sequence[Priced]) -> None:
    now = timezone.now()
    jobs = [
        Job(
            submission=submission,
            batch=submission.batch,
            project=submission.project,
            user=actor.user,
            token=actor.token,
            model=one.model,
            kind=one.model.router,
            input=one.input,
            prompt=one.input.get("prompt", ""),
            quote_micros=one.micros,
            reserved_micros=one.reserved_micros,
            turn=turn,
            created_at=now,
        )
        for turn, one in enumerate(priced, start=pacing.first_turn(actor.user, submission.batch))
    ]
    Job.objects.bulk_create(jobs, batch_size=500)
    leases.summon_on_commit(Queue.JOBS)
