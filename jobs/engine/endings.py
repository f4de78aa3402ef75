"""Notices that a batch's work has ended, however its last job did, and reports it once."""

from collections import Counter

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from jobs import alerts
from jobs.models import Batch, Job, Submission
from jobs.models.batches import UNREPORTED
from sumeboard.accounts.models import User

MOST_AT_ONCE = 20


def unreported() -> QuerySet[Submission]:
    return Submission.objects.filter(UNREPORTED, ~Exists(Job.objects.unfinished().filter(batch=OuterRef("batch"))))


def report() -> None:
    for batch_id in set(unreported().values_list("batch", flat=True)[:MOST_AT_ONCE]):
        _report(batch_id)


@transaction.atomic
def _report(batch_id: int) -> None:
    # Locked, so that nobody is adding work to it.
    batch = Batch.objects.select_for_update().get(pk=batch_id)
    if not (runs := list(unreported().filter(batch=batch).values_list("pk", flat=True))):
        return
    outcomes = Job.objects.filter(submission__in=runs).values_list("status").annotate(Count("pk"))
    people = User.objects.filter(submissions__in=runs).distinct()
    alerts.batch_has_ended(batch, people, Counter(dict(outcomes)), last_run=max(runs))
    Submission.objects.filter(pk__in=runs).update(is_reported=True)
    # A pause with nothing left to hold back would only surprise the next run.
    Batch.objects.filter(pk=batch_id).update(paused_at=None)
