"""Lifts the pause that an empty balance, a spend limit, a rejected API key or a restore put on all sending."""

from uuid import UUID

from django.db import transaction
from django.db.models import Min

from jobs import money, restores, upstream
from jobs.actions.access import find_job, role_to_control
from jobs.actions.answers import Answer
from jobs.actions.cancel import MAY_BE_CHARGED
from jobs.actions.new_prices import accept_new_prices
from jobs.engine import balance as account_balance
from jobs.engine import leases
from jobs.models import Job, Queue, Status, Workspace
from jobs.models.jobs import PRICE_ROSE
from jobs.sume import Blocked, SumeError
from jobs.sume.errors import EMPTY_BALANCE
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Conflict, Forbidden, Unavailable

WHO_MAY_RESUME = "an administrator or a project manager"


def may_resume(actor: Actor) -> bool:
    return actor.projects(Role.MANAGER).exists()


def resume_sending(actor: Actor, *, even_if_unknown: bool = False) -> str:
    """Continue every held job but those that need consent: to a higher price, or to a possible second charge."""
    if not may_resume(actor):
        raise Forbidden(f"Only {WHO_MAY_RESUME} may resume sending.")
    _check_account()
    as_of = restores.restored_to(Workspace.load())
    if as_of and not restores.note_lost_jobs(as_of) and not even_if_unknown:
        raise Unavailable("Sume's list could not be read, and new work may repeat what the original sent. Try again.")
    with transaction.atomic():
        if as_of:
            restores.follow_lost(Job.objects.all())
        if Workspace.row().exclude(paused_at=None).update(paused_at=None, pause_code=""):
            audit.record(actor, audit.Topic.PAUSES, "Resumed sending.")
        Job.objects.filter(status=Status.WAITING).touch(quoted_at=None)
        for job in (
            Job.objects.unsent()
            .filter(status=Status.HELD)
            .exclude(error_code=PRICE_ROSE)
            .select_for_update()
            .order_by("pk")
        ):
            _return_to_line(actor, job, "Resumed.")
        leases.summon_on_commit(Queue.JOBS)
    return "Sending has resumed."


def resume(actor: Actor, job_id: UUID, *, accept_charge: bool = False) -> Answer:
    job = find_job(actor, job_id)
    actor.require(role_to_control(actor, job) if job.price_rose else Role.MANAGER, job.project_id)
    if job.price_rose:
        if not accept_charge:
            raise Conflict(f"{job.error_message} Accept the new price to go on.", code="consent_required")
        message = accept_new_prices(actor)
    elif job.needs_consent:
        message = _resend(actor, job, accept_charge)
    elif job.status == Status.HELD or (not job.terminal and not job.sume_job_id and Workspace.load().paused_at):
        message = resume_sending(actor)
    else:
        raise Conflict("This job is not held.", code="not_held")
    return Answer(find_job(actor, job_id), message)


def _resend(actor: Actor, job: Job, accept_charge: bool) -> str:
    if not accept_charge:
        raise Conflict(MAY_BE_CHARGED, code="consent_required")
    if Workspace.load().paused_at:
        resume_sending(actor)
    with job.locked():
        if not job.needs_consent:
            raise Conflict("This job is no longer held.", code="not_held")
        return_with_consent(actor, job)
        leases.summon_on_commit(Queue.JOBS)
    return "The job will be sent again."


def return_with_consent(actor: Actor, job: Job) -> None:
    """Write off an unsettled send. Call it while the job is locked."""
    note = "To be sent again, accepting a possible second charge."
    _return_to_line(actor, job, note)
    audit.record(actor, audit.Topic.CONSENTS, f"Job {job}: {note}", project_id=job.project_id)


def _return_to_line(actor: Actor, job: Job, note: str) -> None:
    job.move(
        Status.WAITING,
        note,
        by=actor.user,
        # The one reason for which a job's key ever changes.
        key_counter=job.key_counter + job.key_is_spent,
        key_is_spent=False,
        # A new key may have a new body, whose links to references are fresh.
        body=None if job.key_is_spent else job.body,
        quoted_at=None,
        unsettled_since=None,
        cancel_requested_at=None,
        send_after=None,
        due_at=None,
    )


def _check_account() -> None:
    """Refuse when Sume shows that sending would only pause again. Not every key may read the balance."""
    try:
        balance = account_balance.refresh(upstream.sume().within(upstream.PATIENCE_SECONDS))
    except Blocked as error:
        message = "Sume still rejects the API key. Set SUME_API_KEY and restart Sumeboard."
        raise Conflict(message, code=error.code) from error
    except SumeError:
        return
    if balance is None or Workspace.load().pause_code not in EMPTY_BALANCE:
        return
    if balance.micros < Job.objects.unsent().aggregate(cheapest=Min("reserved_micros", default=0))["cheapest"]:
        message = f"Sume's balance is {money.as_text(balance.micros)}, too little for any waiting job. Top up first."
        raise Conflict(message, code="insufficient_funds")
