"""Admin's "Run again": show today's prices, and order only what was shown, at no more than was shown."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms

from jobs.actions.create import Consent, order_again, run_again
from jobs.actions.quote import quote, total_micros
from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Problem

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Offer:
    job: Job
    micros: int | None = None
    refusal: str = ""


class Agreement(forms.Form):
    """What the confirmation page posts for one job."""

    press = forms.UUIDField()
    price = forms.RegexField(rf"^({UNKNOWN}|[0-9]{{1,18}})$")


def offers(actor: Actor, jobs: Sequence[Job]) -> dict[str, Any]:
    """What the confirmation page shows. It spends nothing."""
    every = [_offer(actor, job) for job in jobs]
    possible = [offer for offer in every if not offer.refusal]
    return {
        "offers": every,
        "count": len(possible),
        "total": sum(offer.micros or 0 for offer in possible),
        "some_unknown": any(offer.micros is None for offer in possible),
        "unknown": UNKNOWN,
        "press": uuid.uuid4(),
    }


def accept(posted: Any, actor: Actor, job: Job) -> str:
    form = Agreement({"press": posted.get("press"), "price": posted.get(f"price-{job.pk}")})
    if not form.is_valid():
        raise Problem("No price was confirmed for this job. Choose Run again once more.")
    press, price = form.cleaned_data["press"], form.cleaned_data["price"]
    limit = None if price == UNKNOWN else int(price)
    created = run_again(actor, job.uuid, key=f"{press}:{job.uuid}", max_micros=limit, consent=Consent.GIVEN)
    return "Already started, so it was not sent twice." if created.repeated else "Started."


def _offer(actor: Actor, job: Job) -> Offer:
    if not job.terminal:
        return Offer(job, refusal="This job has not ended.")
    try:
        return Offer(job, total_micros(quote(actor, [order_again(job)])))
    except Problem as problem:
        return Offer(job, refusal=problem.message)
