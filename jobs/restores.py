"""A database that was put back has missed whatever the original did since, and that includes paying for jobs."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from jobs import alerts, upstream, wording
from jobs.engine import settle
from jobs.engine.calls import CALL_SECONDS, in_seconds
from jobs.engine.send import SEND_SECONDS
from jobs.models import Job, JobEvent, Status, Workspace
from jobs.wording import RESTORED
from sumeboard.accounts import audit
from sumeboard.web.problems import Unavailable

WHY_HELD = "This site was restored from a backup, and the original may have sent this job since."


@transaction.atomic
def hold_everything(as_of: datetime, identity: str) -> int:
    """Pause sending, and put in doubt every job that Sume might have been given since. Returns how many.

    `identity` names the API key and host that the original would have sent them with.
    """
    workspace = Workspace.load()
    as_of = min(as_of, restored_to(workspace) or as_of)
    Workspace.row().update(paused_at=as_of, pause_code=RESTORED)

    jobs = Job.objects.unfinished().filter(sume_job_id=None)
    jobs.filter(unsettled_since=None).update(sent_as=identity)
    past_the_hour = Value(as_of - settle.KEY_MEMORY)
    count = jobs.touch(
        status=Status.HELD,
        error_code=RESTORED,
        error_message=WHY_HELD,
        delay_code="",
        risen_micros=None,
        unsettled_since=Least(Coalesce("unsettled_since", past_the_hour), past_the_hour),
        # The original may have been sending until this moment.
        send_over_at=in_seconds(SEND_SECONDS),
        may_resend=False,
        due_at=timezone.now(),
    )
    JobEvent.objects.bulk_create(
        JobEvent(job_id=pk, status=Status.HELD, message=f"Held: {WHY_HELD}") for pk in jobs.values_list("pk", flat=True)
    )
    what = f"Restored the site as it was on {wording.moment(as_of)}. Paused sending, and held {count:,} job(s)."
    audit.record(None, audit.Topic.PAUSES, what)
    alerts.site_was_restored(as_of, held=jobs)
    return count


def restored_to(workspace: Workspace) -> datetime | None:
    """When the backup was taken, until someone resumes sending."""
    return workspace.paused_at if workspace.pause_code == RESTORED else None


def collect(jobs: Sequence[Job]) -> settle.Search:
    """Look for these at Sume now, and follow those that it has."""
    search = settle.search(jobs, upstream.sume().within(CALL_SECONDS))
    for job in jobs:
        if job.pk in search.found:
            with job.locked():
                settle.record_search(job, search)
    return search


def collect_repeats(as_of: datetime) -> None:
    """A request that was repeated since the restore has made a job with the id, and so the key, of the lost one."""
    if not (jobs := list(Job.objects.unsent().defer("input", "body", "prompt"))):
        return
    for job in jobs:
        job.unsettled_since = as_of  # Never saved. It tells the search how far back to go.
    search = collect(jobs)
    if not (search.complete or search.refused or len(search.found) == len(jobs)):
        raise Unavailable(
            "Sume's job list could not be read, and a waiting job may repeat one that the original sent. "
            "Try again, or cancel the waiting jobs."
        )
