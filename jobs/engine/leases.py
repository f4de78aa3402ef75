"""Who may take a queue's work, and how a slice is called for when nobody is."""

import os
import socket
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_q.tasks import async_task

from jobs.engine.calls import in_seconds
from jobs.models import Heartbeat, Lease, Queue

LEASE_SECONDS = 6
# A summoned slice that has not started by now is taken to be lost.
SUMMONS = timedelta(seconds=8)


def take(queue: Queue, holder: UUID) -> bool:
    return bool(_lapsed(queue).update(holder=holder, expires_at=in_seconds(LEASE_SECONDS), summoned_at=None))


def renew(queue: Queue, holder: UUID) -> bool:
    return bool(Lease.objects.filter(queue=queue, holder=holder).update(expires_at=in_seconds(LEASE_SECONDS)))


def release(queue: Queue, holder: UUID) -> None:
    Lease.objects.filter(queue=queue, holder=holder).update(holder=None, expires_at=timezone.now())


def summon(queue: Queue) -> None:
    """Enqueue a slice, unless one is at work or on its way."""
    unanswered = _lapsed(queue).filter(Q(summoned_at=None) | Q(summoned_at__lt=timezone.now() - SUMMONS))
    if unanswered.exists() and unanswered.update(summoned_at=timezone.now()):
        async_task("jobs.engine.workers.run_slice", queue.value, cluster=queue.value)


def summon_on_commit(queue: Queue) -> None:
    # If this fails, the work is stored all the same and the watchdog will find it.
    transaction.on_commit(lambda: summon(queue), robust=True)


def beat(queue: Queue) -> None:
    name = os.environ.get("SUMEBOARD_WORKER_NAME") or socket.gethostname()
    Heartbeat.objects.update_or_create(queue=queue, name=name, defaults={"beat_at": timezone.now()})


def _lapsed(queue: Queue) -> QuerySet[Lease]:
    Lease.objects.get_or_create(queue=queue)
    return Lease.objects.filter(Q(holder=None) | Q(expires_at__lte=timezone.now()), queue=queue)
