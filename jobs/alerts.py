"""Tells people, in their inbox, of what needs them."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from jobs import money, wording
from jobs.models import Batch, Job
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts import inbox
from sumeboard.accounts.models import Project, User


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


def site_was_restored(as_of: datetime, held: JobQuerySet) -> None:
    """These outlast the banner, which goes when anyone resumes."""
    occasion = timezone.now().isoformat()
    inbox.notify(
        _bookkeepers(),
        key=f"restored:{occasion}",
        title=f"Import the jobs made since the backup of {wording.moment(as_of)}",
        body="This site was restored. Sume still has what the original paid for later, and importing it is free.",
        path=import_path(as_of),
    )
    inbox.notify(
        {
            manager
            for project in Project.objects.filter(pk__in=held.values("project"))
            for manager in project.managers()
        },
        key=f"held:{wording.RESTORED}:{occasion}",
        title="Work is held since the site was restored",
        body="Jobs that Sume has are collected by themselves. You can send or cancel the rest in one step.",
        path=reverse("restored-jobs"),
    )


def import_path(since: datetime) -> str:
    # From the day before if it is close, as Sume's clock is not ours.
    return reverse("reconcile", query={"since": timezone.localdate(since - timedelta(hours=1)).isoformat()})


def balance_is_low(micros: int) -> None:
    inbox.notify(
        _bookkeepers(),
        key=f"balance:{timezone.now().isoformat()}",
        title=f"Sume’s balance is down to {money.as_text(micros)}",
        body=f"Sending will pause when it runs out. Top up at {wording.DASHBOARD}.",
        path=reverse("spend"),
    )


def _bookkeepers() -> Iterable[User]:
    return User.objects.filter(Q(is_superuser=True) | Q(is_finance=True), is_active=True)
