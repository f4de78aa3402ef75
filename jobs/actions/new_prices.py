"""Consent to prices that rose while jobs waited, given once for all of them."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils import timezone

from jobs import budgeting, money
from jobs.engine import leases
from jobs.models import Job, Queue, Status
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Conflict


@dataclass(frozen=True)
class Rise:
    jobs: int
    from_micros: int
    to_micros: int


def held_for_price(actor: Actor) -> JobQuerySet:
    """Those that the actor may consent for. A capped token answers only for the jobs that count against its cap."""
    jobs = Job.objects.held_for_price().controlled_by(actor)
    return jobs.filter(token=actor.token) if actor.token and actor.token.budgets.exists() else jobs


def rise(actor: Actor) -> Rise | None:
    """In whole cents for each job, as they will be booked."""
    if not (jobs := list(held_for_price(actor).only("reserved_micros", "risen_micros"))):
        return None
    return Rise(len(jobs), sum(job.reserved_micros for job in jobs), sum(map(_new_reservation, jobs)))


def accept_new_prices(actor: Actor, *, max_micros: int | None = None) -> str:
    """Continue them all, or none if a budget lacks room. `max_micros` is the new total that the person was shown."""
    with budgeting.reserving():
        jobs = list(held_for_price(actor).select_for_update(of=["self"]).order_by("pk"))
        if not jobs:
            raise Conflict("No job of yours is held for its price.", code="not_held")
        total = sum(map(_new_reservation, jobs))
        if max_micros is not None and total > max_micros:
            raise Conflict(f"The total is now {money.as_text(total)}. Look again.", code="price_over_limit")
        payers = defaultdict(list)
        for job in jobs:
            payers[job.project_id, job.user_id, job.token_id].append(job)
        for payer, theirs in payers.items():
            budgeting.admit(*payer, sum(_new_reservation(job) - job.reserved_micros for job in theirs))
            for job in theirs:
                _continue(actor, job)
            new_total = money.as_text(sum(job.reserved_micros for job in theirs))
            what = f"Accepted a higher price of {new_total} for {len(theirs):,} job(s)."
            audit.record(actor, audit.Topic.CONSENTS, what, project_id=payer[0])
        leases.summon_on_commit(Queue.JOBS)
    return f"Continuing at the new price of {money.as_text(total)} in all."


def _new_reservation(job: Job) -> int:
    return money.up_to_a_cent(job.risen_micros or 0)


def _continue(actor: Actor, job: Job) -> None:
    job.move(
        Status.WAITING,
        f"The new price of {money.as_text(_new_reservation(job))} was accepted.",
        by=actor.user,
        quote_micros=job.risen_micros,
        reserved_micros=_new_reservation(job),
        quoted_at=timezone.now(),
        risen_micros=None,
    )
