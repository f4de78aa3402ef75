"""Pause, resume and cancel act on what has not started. A job that Sume already has runs to its end."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from jobs.actions.cancel import cancel_unsent
from jobs.engine import leases, pacing
from jobs.models import Batch, Queue
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Conflict, NotFound


def find_batch(actor: Actor, batch_id: UUID) -> Batch:
    if batch := Batch.objects.visible_to(actor).select_related("project", "user").filter(uuid=batch_id).first():
        return batch
    raise NotFound("There is no such batch.")


def role_to_control(actor: Actor, batch: Batch) -> Role:
    """Creators control the batches that they have run work in."""
    return Role.CREATOR if batch.submissions.filter(user=actor.user).exists() else Role.MANAGER


def pause_batch(actor: Actor, batch_id: UUID) -> str:
    with _controlling(actor, batch_id) as batch:
        if not batch.jobs.unsent().exists():
            raise Conflict("Every job has already started, so there is nothing to pause.", code="too_late")
        if not batch.paused_at:
            pacing.park(batch)
            batch.paused_at = timezone.now()
            batch.save(update_fields=["paused_at"])
            audit.record(actor, audit.Topic.PAUSES, f"Paused the batch “{batch}”.", project_id=batch.project_id)
    return "Paused. Jobs that have already started will finish."


def resume_batch(actor: Actor, batch_id: UUID) -> str:
    with _controlling(actor, batch_id) as batch:
        if batch.paused_at:
            _unpause(batch)
            audit.record(actor, audit.Topic.PAUSES, f"Resumed the batch “{batch}”.", project_id=batch.project_id)
    return "Resumed."


def cancel_batch(actor: Actor, batch_id: UUID) -> str:
    with _controlling(actor, batch_id) as batch:
        canceled, left = cancel_unsent(actor, batch.jobs.all()), batch.jobs.unsent().count()
        if batch.paused_at and not left:
            _unpause(batch)
        leases.summon_on_commit(Queue.JOBS)
    said = f"Canceled {canceled:,} job{pluralize(canceled)}, at no charge." if canceled else "Nothing was canceled."
    if left:
        return f"{said} A manager can cancel the {left:,} that others ran."
    return f"{said} Jobs that have already started will finish." if batch.jobs.unfinished().exists() else said


@contextmanager
def _controlling(actor: Actor, batch_id: UUID) -> Iterator[Batch]:
    batch = find_batch(actor, batch_id)
    actor.require(role_to_control(actor, batch), batch.project_id)
    with transaction.atomic():
        yield Batch.objects.select_for_update().get(pk=batch.pk)


def _unpause(batch: Batch) -> None:
    pacing.unpark(batch)
    batch.paused_at = None
    batch.save(update_fields=["paused_at"])
    leases.summon_on_commit(Queue.JOBS)
