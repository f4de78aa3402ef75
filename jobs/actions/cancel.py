"""Cancel reports the truth: canceled and free, too late, or not known yet."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from jobs import upstream
from jobs.actions.access import find_job, role_to_control
from jobs.actions.answers import Answer
from jobs.actions.posting import post_and_log
from jobs.bulk import insert_rows
from jobs.engine import leases
from jobs.engine.calls import in_seconds
from jobs.engine.settle import HELD_LOOK_SECONDS
from jobs.engine.watch import CLAIM_SECONDS, Read
from jobs.models import Job, JobEvent, Queue, Status
from jobs.models.jobs import JobQuerySet
from jobs.models.ledger import JOBS_PER_QUERY
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Conflict

FREE = "Canceled in time. Nothing is charged."
UNSENT_NOTE = "Canceled before Sume had it."
MAY_BE_CHARGED = "Sume may have this job and charge for it. A manager must accept that to go on."


def cancel(actor: Actor, job_id: UUID, *, accept_charge: bool = False) -> Answer:
    job = find_job(actor, job_id)
    with job.locked():
        actor.require(role_to_control(actor, job), job.project_id)
        message = _cancel_here(actor, job, accept_charge)
        leases.summon_on_commit(Queue.JOBS)
    message = message or _cancel_at_sume(job)
    return Answer(find_job(actor, job_id), message)


def cancel_unsent(actor: Actor, jobs: JobQuerySet | None = None) -> int:
    """Cancel, of `jobs` or of all, those that Sume has not got and that the actor may control. Returns how many."""
    unsent = (Job.objects.all() if jobs is None else jobs).unsent().controlled_by(actor)
    with transaction.atomic():
        pks = list(unsent.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))
        ending = {"status": Status.CANCELED, "ended_at": timezone.now(), "cost_micros": 0}
        for start in range(0, len(pks), JOBS_PER_QUERY):
            some = Job.objects.filter(pk__in=pks[start : start + JOBS_PER_QUERY])
            some.touch(**ending, error_code="", error_message="", delay_code="")
            post_and_log(some)
        event = JobEvent(status=Status.CANCELED, message=UNSENT_NOTE, user=actor.user)
        insert_rows(event, [{"job_id": pk} for pk in pks])
    return len(pks)


def _cancel_here(actor: Actor, job: Job, accept_charge: bool) -> str | None:
    """What to say, or None if Sume must be asked."""
    if job.status == Status.CANCELED:
        return "This job was already canceled."
    if job.terminal:
        raise Conflict(f"Too late to cancel: the job has already {job.status}.", code="too_late")
    if job.needs_consent:
        if not accept_charge:
            raise Conflict(MAY_BE_CHARGED, code="consent_required")
        note = "Abandoned, accepting a possible charge."
        job.move(Status.CANCELED, note, by=actor.user, error_code="abandoned", error_message=note)
        job.book(job.reserved_micros, estimate=True)
        job.change_quietly(due_at=in_seconds(HELD_LOOK_SECONDS))
        audit.record(actor, audit.Topic.CONSENTS, f"Job {job}: {note}", project_id=job.project_id)
        return "Abandoned. Sume may have charged for it, so its price is booked as an estimate."
    if not job.unsettled and not job.sume_job_id:
        job.end_unaccepted(Status.CANCELED, UNSENT_NOTE, by=actor.user)
        return FREE

    # Stored first, so that the request outlives this process.
    if not job.canceling:
        job.change(cancel_requested_at=timezone.now(), may_resend=False)
        job.note("Asked to cancel.", by=actor.user)
    if job.unsettled:
        return "Canceling. The job was already on its way, so Sumeboard is finding out whether Sume has it."
    job.change_quietly(due_at=in_seconds(CLAIM_SECONDS))
    return None


def _cancel_at_sume(job: Job) -> str:
    refusal = Read(job, upstream.sume().within(upstream.PATIENCE_SECONDS), cancel=True).run().cancel_refusal
    if job.status == Status.CANCELED:
        return FREE
    if job.canceling:
        return "Canceling. Sume has not confirmed it, so Sumeboard keeps asking."
    if job.status == Status.FAILED:
        raise Conflict("Too late to cancel: the job has already failed.", code="too_late")
    if refusal and not refusal.too_late_to_cancel:
        raise Conflict(f"Sume refused to cancel the job: {refusal.message}", code="cancel_refused")
    raise Conflict("Too late to cancel: Sume has started. The result will be kept, and charged.", code="too_late")
