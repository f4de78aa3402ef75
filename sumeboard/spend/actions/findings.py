"""Puts right what a reconciliation found."""

from django.db import transaction

from jobs import money
from jobs.actions.imports import import_job
from jobs.engine import leases
from jobs.engine.outcomes import adopt
from jobs.models import Job, LedgerEntry, Queue
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.spend.models import Finding
from sumeboard.web.problems import Conflict

REASON = "Corrected to Sume's amount."


def correct(actor: Actor, finding: Finding) -> None:
    actor.require_bookkeeper()
    if finding.kind != Finding.Kind.DIFFERENT or not (job := finding.job):
        raise Conflict("Only a different or unconfirmed amount can be corrected.")
    with job.locked():
        if not job.sume_job_id:
            if Job.objects.filter(sume_job_id=finding.sume_job_id).exists():
                raise Conflict("Another job here already stands for that one of Sume's.")
            adopt(job, finding.remote, "Found at Sume under its key.")
            leases.summon_on_commit(Queue.JOBS)
            what = f"Linked job {job} to Sume's {finding}, to collect its result and cost."
        elif job.sume_job_id != finding.sume_job_id or job.cost_micros is None or finding.sume_micros is None:
            raise Conflict("This job has changed since the comparison. Compare again.")
        elif job.cost_micros == finding.sume_micros and not job.cost_is_estimate:
            raise Conflict("This job already agrees with Sume.")
        else:
            was, now = money.as_text(job.cost_micros), money.as_text(finding.sume_micros)
            what = f"Corrected job {job} from {was} to Sume's {now}."
            # Posted ahead of `book`, so that the entry says who and why.
            job.cost_micros = finding.sume_micros
            LedgerEntry.objects.post([job], reason=REASON, by=actor.user)
            job.book(finding.sume_micros)
            job.note(REASON, by=actor.user)
        audit.record(actor, audit.Topic.BOOKS, what, project_id=job.project_id)
        _close(finding, "Corrected")


def take_in(actor: Actor, finding: Finding, project: Project) -> None:
    if finding.kind != Finding.Kind.ONLY_AT_SUME:
        raise Conflict("Only a job that is only at Sume can be imported.")
    with transaction.atomic():
        finding.job = import_job(actor, finding.remote, project)
        _close(finding, "Imported")


def _close(finding: Finding, outcome: str) -> None:
    Finding.objects.filter(pk=finding.pk).update(job=finding.job, outcome=outcome)
