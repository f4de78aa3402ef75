"""A database that was put back has missed whatever the original did since, and that includes paying for jobs."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from jobs import alerts, upstream, wording
from jobs.actions.imports import uuid_in
from jobs.engine import settle
from jobs.engine.calls import CALL_SECONDS, in_seconds
from jobs.engine.outcomes import adopt
from jobs.engine.send import SEND_SECONDS
from jobs.models import Job, JobEvent, LostJob, Status, Workspace
from jobs.models.jobs import JobQuerySet
from jobs.sume import RemoteJob, SumeError
from jobs.wording import RESTORED
from sumeboard.accounts import audit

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
    held = list(jobs.only("uuid", "status", "error_code"))
    JobEvent.objects.bulk_create(JobEvent(job=job, status=Status.HELD, message=f"Held: {WHY_HELD}") for job in held)
    for job in held:
        job.log_status()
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


def note_lost_jobs(as_of: datetime) -> bool:
    """Note what Sume has been given since the backup, if its list may be read. False if it is worth another try."""
    try:
        for page in settle.paid_since(as_of, upstream.sume()):
            lost = [LostJob(uuid=uuid, sume_job_id=remote.id) for remote in page if (uuid := uuid_in(remote.key))]
            LostJob.objects.bulk_create(lost, ignore_conflicts=True)
    except settle.ListRefused:
        pass
    except SumeError:
        return False
    return True


def follow_lost(jobs: JobQuerySet) -> None:
    """A repeated request makes a job with the lost one's id. That job follows what was paid for, and is never sent."""
    repeats = jobs.filter(uuid__in=LostJob.objects.values("uuid"), sume_job_id=None)
    for job in repeats.order_by("pk"):
        with job.locked():
            lost = LostJob.objects.get(uuid=job.uuid)
            if not Job.objects.filter(sume_job_id=lost.sume_job_id).exists():
                adopt(job, RemoteJob(lost.sume_job_id), "Sume has had this job since before the site was restored.")
