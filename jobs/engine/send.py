"""The only code that can spend money.

The key and the body are committed, and the job marked as unsettled, before a byte is sent. Only Sume's answer to this
very send can clear that mark, and only if no earlier send was in doubt.
"""

from datetime import datetime
from typing import Any, Self

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from jobs import alerts, references, wording
from jobs.engine import pacing, settle
from jobs.engine.calls import CALL_SECONDS, Call, backoff, in_seconds, seconds_since
from jobs.engine.outcomes import adopt
from jobs.models import Job, Status, Workspace
from jobs.sume import Blocked, OutcomeUnknown, Refused, RemoteJob, Sume, SumeError, TryLater
from jobs.sume.client import submit_body
from sumeboard.accounts import audit

# When we stop listening, Sume may still be at work on a request. This long after it began, it is taken to be over.
SEND_SECONDS = 60
# Should this process die, the job is looked up after this long: later than a slow submit would have answered.
FIRST_LOOK_SECONDS = 12


class Send(Call[RemoteJob | SumeError]):
    def __init__(self, job: Job, sume: Sume, *, is_resend: bool) -> None:
        self.job = job
        self.sume = sume
        self.is_resend = is_resend
        self.number = job.sends
        self.request = (job.kind, bytes(job.body or b""), job.idempotency_key)
        self.began = timezone.now()

    @classmethod
    def claim(cls, job: Job, sume: Sume) -> Self | None:
        # The clock starts before the claim, so that the request cannot outlive `send_over_at`.
        sume = sume.within(CALL_SECONDS)
        with job.locked():
            is_resend = job.status == Status.SUBMITTING
            if job.send_after and job.send_after > timezone.now():
                return None
            if is_resend and (not job.may_resend or job.canceling or settle.hold_if_unsafe(job, sume)):
                return None
            if not is_resend and job.status != Status.WAITING:
                return None
            if not (body := job.body or _first_body(job)):
                return None
            job.move(
                Status.SUBMITTING,
                "Sending again under the same key, as Sume showed no such job." if is_resend else "Sending to Sume.",
                body=body,
                sends=job.sends + 1,
                sent_as=sume.identity,
                unsettled_since=job.unsettled_since or timezone.now(),
                send_over_at=in_seconds(SEND_SECONDS),
                may_resend=False,
                due_at=in_seconds(FIRST_LOOK_SECONDS),
            )
        return cls(job, sume, is_resend=is_resend)

    def perform(self) -> RemoteJob | SumeError:
        try:
            return self.sume.submit(*self.request)
        except SumeError as error:
            return error

    def record(self, outcome: RemoteJob | SumeError) -> None:
        job = self.job
        if isinstance(outcome, RemoteJob):
            with job.locked():
                adopt(job, outcome, "Sume accepted the job.")
            pacing.learn_limits(outcome.limits)
            pacing.learn_duration("submit_seconds", min(seconds_since(self.began), CALL_SECONDS))
            return

        retry_at = in_seconds(backoff(self.number, retry_after=outcome.retry_after))
        with transaction.atomic():
            _restrain_others(job, outcome, retry_at)
            with job.locked():
                if job.status != Status.SUBMITTING or job.sends != self.number:
                    if isinstance(outcome, OutcomeUnknown):
                        _doubt_again(job)
                elif isinstance(outcome, OutcomeUnknown) or self.is_resend:
                    _leave_unsettled(job, outcome, retry_at)
                else:
                    _take_back(job, outcome, retry_at)


def _first_body(job: Job) -> bytes | None:
    """None until Sume has all of the job's references."""
    assets = references.assets_of(job)
    links = references.links_to(assets)
    if len(links) < len(assets):
        references.request_uploads(assets)
        job.change(delay_code="uploading")
        return None
    return submit_body(job.model_id, references.substitute(job.input, links), settings.SUME_WEBHOOK_URL)


def _take_back(job: Job, error: SumeError, retry_at: datetime) -> None:
    """The only send in doubt was refused, so Sume has nothing."""
    reason: dict[str, Any] = {"error_code": error.code, "error_message": error.message}
    settled: dict[str, Any] = {"unsettled_since": None, "may_resend": False, "due_at": None}
    if isinstance(error, Refused):
        job.end_unaccepted(Status.FAILED, f"Sume refused the job: {error.message}", **reason)
    elif job.canceling:
        job.end_unaccepted(Status.CANCELED, "Canceled; Sume had not accepted it.")
    elif isinstance(error, Blocked):
        job.move(Status.HELD, f"Held: {error.message}", key_is_spent=error.spends_key, **reason, **settled)
        alerts.job_is_held(job)
    else:
        note = f"Not accepted for now: {error.message}"
        job.move(Status.WAITING, note, delay_code=error.code, send_after=retry_at, **settled)


def _leave_unsettled(job: Job, error: SumeError, retry_at: datetime) -> None:
    """A refusal of this send says nothing about an earlier one, so it can only delay."""
    job.change(
        delay_code=error.code,
        send_after=retry_at,
        send_over_at=_over_no_sooner(job) if error.code == "timeout" else timezone.now(),
        may_resend=False,
        due_at=in_seconds(backoff(job.sends, first=1)),
    )
    job.note(f"{error.message} Whether a job exists is unknown, so it will be looked up.")
    if isinstance(error, Blocked) and error.spends_key:
        # Under this key Sume would only repeat itself, and under another it might charge twice.
        settle.hold(job, error.code, error.message, key_is_spent=True)


def _doubt_again(job: Job) -> None:
    """Others took this send to be over, but a frozen process may only now have made it. Earlier look-ups are void."""
    if not job.sume_job_id and (job.unsettled or job.terminal):
        job.change_quietly(send_over_at=_over_no_sooner(job), may_resend=False, due_at=timezone.now())


def _over_no_sooner(job: Job) -> datetime:
    now = timezone.now()
    return max(job.send_over_at or now, now)


def _restrain_others(job: Job, error: SumeError, retry_at: datetime) -> None:
    waiting = Job.objects.filter(status=Status.WAITING)
    if isinstance(error, Blocked):
        if Workspace.row().filter(paused_at=None).update(paused_at=timezone.now(), pause_code=error.code):
            audit.record(None, audit.Topic.PAUSES, f"Paused sending. {wording.account_trouble(error.code).reason}")
            waiting.touch()
    elif isinstance(error, TryLater):
        pacing.learn_limits(error.limits)
        sooner = Q(send_after=None) | Q(send_after__lt=retry_at)
        if error.affects_all_jobs:
            delay_sending(retry_at, error.code)
        elif error.affects_the_model:
            waiting.filter(sooner, model=job.model_id).touch(send_after=retry_at, delay_code=error.code)


def delay_sending(until: datetime, code: str) -> None:
    sooner = Q(send_after=None) | Q(send_after__lt=until)
    if Workspace.row().filter(sooner).update(send_after=until, send_delay_code=code):
        Job.objects.filter(status=Status.WAITING).touch()
