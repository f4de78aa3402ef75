"""Tells people, in their inbox, of what needs them."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from jobs import money, wording
from jobs.models import Batch, Job
from sumeboard.accounts import inbox
from sumeboard.accounts.models import User


def job_is_held(job: Job) -> None:
    """Jobs held for one cause in one hour make one notice, unless each needs a decision of its own."""
    occasion = f"{job}:{job.sends}" if job.needs_consent else f"{job.project_id}:{timezone.now():%F %H}"
    inbox.notify(
        {job.user, *job.project.managers()},
        key=f"held:{job.error_code}:{occasion}",
        title=f"{'A job is' if job.needs_consent else 'Work is'} held in “{job.project}”",
        body=wording.error_message(job),
        path=reverse("job", args=[job.uuid]),
        project_id=job.project_id,
    )


def batch_has_ended(batch: Batch, people: Iterable[User], outcomes: Counter[str], *, last_run: int) -> None:
    inbox.notify(
        people,
        key=f"batch:{batch.pk}:{last_run}",
        title=f"“{batch}” has finished",
        body=f"{wording.tally(outcomes)}.",
        path=reverse("batch", args=[batch.uuid]),
        project_id=batch.project_id,
    )


def balance_is_low(micros: int) -> None:
    inbox.notify(
        User.objects.filter(Q(is_superuser=True) | Q(is_finance=True), is_active=True),
        key=f"balance:{timezone.now().isoformat()}",
        title=f"Sume’s balance is down to {money.as_text(micros)}",
        body=f"Sending will pause when it runs out. Top up at {wording.DASHBOARD}.",
        path=reverse("spend"),
    )
