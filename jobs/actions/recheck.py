"""Check status. It only ever reads: nothing here can send a job, or clear one to be sent."""

from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from jobs import upstream, wording
from jobs.actions.access import find_job
from jobs.actions.answers import Answer
from jobs.engine import leases, settle
from jobs.engine.calls import in_seconds
from jobs.engine.watch import CLAIM_SECONDS, Read
from jobs.models import Job, Queue
from jobs.sume import Sume, SumeError
from sumeboard.accounts.actor import Actor

SECONDS_BETWEEN_READS = 1


def recheck(actor: Actor, job_id: UUID) -> Answer:
    job = find_job(actor, job_id)
    in_doubt = job.unsettled or job.abandoned
    if not job.sume_job_id and not in_doubt:
        return Answer(job, "Sume never had this job." if job.terminal else "Sume has not been sent this job yet.")
    rested = Q(asked_at=None) | Q(asked_at__lte=in_seconds(-SECONDS_BETWEEN_READS))
    if not Job.objects.filter(rested, pk=job.pk).update(asked_at=timezone.now()):
        return Answer(job, f"Checked a moment ago: {wording.state(job).lower()}.")

    sume = upstream.sume().within(upstream.PATIENCE_SECONDS)
    trouble = _look_up(job, sume) if in_doubt else None
    if job.sume_job_id:
        trouble = _read(job, sume)
    leases.summon_on_commit(Queue.JOBS)
    job = find_job(actor, job_id)
    return Answer(job, trouble or f"Sume says: {wording.state(job).lower()}.")


def _look_up(job: Job, sume: Sume) -> str:
    search = settle.search([job], sume)
    with job.locked():
        settle.record_search(job, search)
    if search.lacks(job):
        return "Sume does not list this job so far. It was not sent again."
    return "Sume's job list could not be read, so it is still unknown whether Sume has this job."


def _read(job: Job, sume: Sume) -> str | None:
    Job.objects.filter(pk=job.pk).due().update(due_at=in_seconds(CLAIM_SECONDS))  # This read is the one that was due.
    report = Read(job, sume).run().report
    if isinstance(report, SumeError):
        return f"{report.message} That says nothing about the job, which will be checked again."
    return None if report.state else "Sume reported a state that Sumeboard does not know. It will be checked again."
