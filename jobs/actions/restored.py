"""One decision for all the jobs that a restore held."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Sum
from django.template.defaultfilters import pluralize
from django.utils import timezone

from jobs import restores, upstream
from jobs.actions.cancel import MAY_BE_CHARGED, cancel
from jobs.actions.resume import resume_sending, return_with_consent
from jobs.engine import leases
from jobs.models import Job, Queue, Status, Workspace
from jobs.models.jobs import JobQuerySet
from jobs.wording import RESTORED
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Conflict

NONE_HELD = "No job that you manage is held since a restore."
# Short transactions, so that thousands of jobs do not keep others from the database.
AT_ONCE = 100


@dataclass(frozen=True)
class Held:
    jobs: int
    micros: int


def held(actor: Actor) -> Held | None:
    totals = _held(actor).aggregate(jobs=Count("pk"), micros=Sum("reserved_micros"))
    return Held(**totals) if totals["jobs"] else None


def send_held(actor: Actor, *, accept_charge: bool, even_if_unknown: bool = False) -> str:
    """Collect those that Sume has, resume sending, and send the rest under their own keys."""
    rest = _look_up(actor, accept_charge, even_if_unknown)
    if Workspace.load().paused_at:
        resume_sending(actor, even_if_unknown=even_if_unknown)

    def send(job: Job) -> None:
        if job.canceling:
            rest.cancel(job)
        else:
            return_with_consent(actor, job)

    asked_to_cancel = sum(job.canceling for job in rest.jobs)
    sent = max(rest.apply(send) - asked_to_cancel, 0)
    return f"{rest.found_in_words}{sent:,} job{pluralize(sent)} will be sent."


def cancel_held(actor: Actor, *, accept_charge: bool, even_if_unknown: bool = False) -> str:
    """Collect those that Sume has, and end the rest."""
    rest = _look_up(actor, accept_charge, even_if_unknown)
    canceled = rest.apply(rest.cancel)
    cost = "at no charge" if len(rest.absent) == len(rest.jobs) else "which Sume may have charged for"
    return f"{rest.found_in_words}Canceled {canceled:,} job{pluralize(canceled)}, {cost}."


@dataclass(frozen=True)
class Rest:
    """The jobs that a look-up did not find."""

    actor: Actor
    jobs: list[Job]
    absent: set[int]  # those that Sume certainly lacks
    found: int

    @property
    def found_in_words(self) -> str:
        return f"Found {self.found:,} at Sume, which will be collected. " if self.found else ""

    def cancel(self, job: Job) -> None:
        if job.pk in self.absent:
            note = "Canceled after a restore; Sume has no such job."
            job.end_unaccepted(Status.CANCELED, note, by=self.actor.user)
            audit.record(self.actor, audit.Topic.CONSENTS, f"Job {job}: {note}", project_id=job.project_id)
        else:
            cancel(self.actor, job.uuid, accept_charge=True)

    def apply(self, decide: Callable[[Job], None]) -> int:
        """To those that are still held. Returns how many."""
        count = 0
        for start in range(0, len(self.jobs), AT_ONCE):
            some = _held(self.actor).filter(pk__in=[job.pk for job in self.jobs[start : start + AT_ONCE]])
            with transaction.atomic():
                for job in some.select_for_update(of=["self"]).order_by("pk"):
                    decide(job)
                    count += 1
                leases.summon_on_commit(Queue.JOBS)
        return count


def _held(actor: Actor) -> JobQuerySet:
    return Job.objects.filter(status=Status.HELD, error_code=RESTORED, project__in=actor.projects(Role.MANAGER))


def _look_up(actor: Actor, accept_charge: bool, even_if_unknown: bool) -> Rest:
    if not (jobs := list(_held(actor).defer("input", "body", "prompt").order_by("pk"))):
        raise Conflict(NONE_HELD, code="not_held")
    if not accept_charge:
        raise Conflict(MAY_BE_CHARGED, code="consent_required")
    if any(job.send_over_at and job.send_over_at > timezone.now() for job in jobs):
        raise Conflict("The original's last requests may still be reaching Sume. Try again in a minute.")

    search, identity = restores.collect(jobs), upstream.sume().identity
    leases.summon_on_commit(Queue.JOBS)
    unfound = [job for job in jobs if job.pk not in search.found]
    # Under another API key, the list may be another workspace's.
    absent = {job.pk for job in unfound if search.lacks(job) and job.sent_as == identity}
    rest = Rest(actor, unfound, absent, len(search.found))
    if (unknown := len(unfound) - len(absent)) and not even_if_unknown:
        why = "its list could not be read, or the API key is not the original's"
        message = f"{rest.found_in_words}Whether Sume has {unknown:,} job{pluralize(unknown)} is unknown: {why}."
        raise Conflict(message, code="outcome_unknown")
    return rest
