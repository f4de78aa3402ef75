"""Asks again for the price of jobs that have waited, and holds them for consent if it has risen."""

from django.db import transaction
from django.utils import timezone

from jobs import alerts, money, prices, references
from jobs.engine.calls import Call, seconds_since
from jobs.models import Job, Status
from jobs.models.jobs import PRICE_ROSE
from jobs.sume import Sume, SumeError

# Sending waits for the answer, so it had better be quick.
PATIENCE_SECONDS = 5
# A steady batch asks this much early, and so never waits.
EARLY_SECONDS = 15


def is_stale(job: Job, *, early: float = 0) -> bool:
    """Whether the job's price must be confirmed before it is sent."""
    if job.status != Status.WAITING or job.quote_micros is None:
        return False
    return job.quoted_at is None or seconds_since(job.quoted_at) > prices.FRESH_SECONDS - early


class Reprice(Call[int | None]):
    """One estimate serves every waiting job with the same settings."""

    def __init__(self, job: Job, sume: Sume) -> None:
        self.key = job.price_key
        self.model_id = job.model_id
        assets = references.assets_of(job)
        self.inputs = prices.for_estimate(job.input, assets, references.links_to(assets))
        self.sume = sume.within(PATIENCE_SECONDS)

    def perform(self) -> int | None:
        try:
            return self.sume.estimate(self.model_id, self.inputs) if self.inputs is not None else None
        except SumeError:
            return None

    def record(self, outcome: int | None) -> None:
        alike = Job.objects.filter(status=Status.WAITING, price_key=self.key).exclude(quote_micros=None)
        with transaction.atomic():
            # With no answer, the price that was agreed stands.
            if outcome is not None:
                prices.remember(self.key, outcome)
                for job in alike.filter(reserved_micros__lt=outcome).select_for_update().order_by("pk"):
                    _hold(job, outcome)
            alike.update(quoted_at=timezone.now())


def _hold(job: Job, micros: int) -> None:
    was, now = money.as_text(job.reserved_micros), money.as_text(money.up_to_a_cent(micros))
    message = f"The price rose from {was} to {now} while it waited."
    job.move(Status.HELD, f"Held: {message}", error_code=PRICE_ROSE, error_message=message, risen_micros=micros)
    alerts.job_is_held(job)
