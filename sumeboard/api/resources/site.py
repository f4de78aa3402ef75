"""What the pages say in banners: why nothing is moving, and how to get it moving."""

from datetime import datetime
from typing import Literal

from django.conf import settings
from ninja import Router
from pydantic import BaseModel, Field

from jobs import money
from jobs.actions import new_prices, restored
from jobs.actions.notices import Pause, notices
from jobs.actions.resume import resume_sending
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.schemas import Body, Dollars, dollars, example
from sumeboard.spend.balance import sume_account

router = Router(tags=["Site"])


class PauseOut(BaseModel, title="Pause"):
    since: datetime
    reason: str
    remedy: str
    waiting_jobs: int = Field(description="Of those that you can see.")
    needed_usd: Dollars = Field(description="What they would cost.")
    may_resume: bool


class PriceRise(BaseModel):
    jobs: int
    from_usd: Dollars
    to_usd: Dollars


class HeldByRestore(BaseModel):
    jobs: int
    reserved_usd: Dollars


class SiteOut(BaseModel, title="Site"):
    sandbox: bool = Field(description="Whether jobs go to the stand-in, and cost nothing.")
    pause: PauseOut | None = Field(description="While it lasts, no job is sent.")
    price_rise: PriceRise | None = Field(description="Jobs of yours that are held because their price rose.")
    restored: HeldByRestore | None = Field(description="Jobs that you manage and that a restore from backup held.")
    disk_is_full: bool
    workers_stopped: bool
    balance_usd: Dollars | None = Field(description="Sume's, for managers and finance, if the key may read it.")


class NewPrices(Body, json_schema_extra=example(max_usd="1.20")):
    max_usd: money.Limit = Field(description="The `to_usd` that you saw. A higher total is refused.")


class RestoreDecision(Body, json_schema_extra=example(choice="send", accept_charge=True)):
    choice: Literal["send", "cancel"] = Field(description="For those that Sume turns out not to have.")
    accept_charge: bool = Field(default=False, strict=True, description="Sume may have charged for them already.")
    even_if_unknown: bool = Field(default=False, strict=True, description="Go on even if Sume's list cannot be read.")


THE_SITE = {200: SiteOut, **REFUSALS}


@router.get("/site", response=THE_SITE, summary="See whether anything is holding work up")
def get_site(request: ApiRequest) -> SiteOut:
    found, rise, account = notices(request.auth), new_prices.rise(request.auth), sume_account(request.auth)
    held = restored.held(request.auth)
    return SiteOut(
        sandbox=settings.SUME_SANDBOX,
        pause=_pause(found.pause) if found.pause else None,
        price_rise=_rise(rise) if rise else None,
        restored=HeldByRestore(jobs=held.jobs, reserved_usd=money.as_decimal(held.micros)) if held else None,
        disk_is_full=found.disk_is_full,
        workers_stopped=found.workers_stopped,
        balance_usd=dollars(account.balance if account else None),
    )


@router.post("/site/resume", response=THE_SITE, summary="Resume sending after a pause")
def resume_site(request: ApiRequest) -> SiteOut:
    """For managers. Jobs that need consent, to a higher price or a possible second charge, stay held."""
    resume_sending(request.auth)
    return get_site(request)


@router.post("/site/accept-prices", response=THE_SITE, summary="Accept prices that rose while jobs waited")
def accept_prices(request: ApiRequest, body: NewPrices) -> SiteOut:
    """All of `price_rise` goes on, or none of it. No new job is made."""
    new_prices.accept_new_prices(request.auth, max_micros=money.to_micros(body.max_usd))
    return get_site(request)


@router.post("/site/restored-jobs", response=THE_SITE, summary="Decide on the jobs that a restore held")
def decide_restored_jobs(request: ApiRequest, body: RestoreDecision) -> SiteOut:
    """For managers. Those that Sume has are collected either way."""
    decide = restored.send_held if body.choice == "send" else restored.cancel_held
    decide(request.auth, accept_charge=body.accept_charge, even_if_unknown=body.even_if_unknown)
    return get_site(request)


def _pause(pause: Pause) -> PauseOut:
    return PauseOut(**vars(pause), needed_usd=money.as_decimal(pause.needed_micros))


def _rise(rise: new_prices.Rise) -> PriceRise:
    before, now = money.as_decimal(rise.from_micros), money.as_decimal(rise.to_micros)
    return PriceRise(jobs=rise.jobs, from_usd=before, to_usd=now)
