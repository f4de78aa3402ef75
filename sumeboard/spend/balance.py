"""Sume's own figures, to set beside ours."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from jobs.models import Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.spend.periods import Period, today
from sumeboard.spend.scopes import Scope


@dataclass(frozen=True)
class Usage:
    """This month's, across all projects."""

    scope: Scope
    at_sume: int
    here: int


@dataclass(frozen=True)
class Account:
    balance: int
    is_low: bool
    read_at: datetime
    usage: Usage | None


def sume_account(actor: Actor) -> Account | None:
    """For those who manage money, if the key may read it. Usage covers every project, so it takes sight of them all."""
    workspace = Workspace.load()
    if workspace.balance_micros is None or not workspace.balance_read_at:
        return None
    if not (actor.sees_all_money or actor.money_projects().exists()):
        return None
    month, usage = Scope(Period.month_of(today())), None
    is_current = timezone.localdate(workspace.balance_read_at) >= month.period.start
    if actor.sees_all_money and is_current and workspace.month_usage_micros is not None:
        usage = Usage(month, workspace.month_usage_micros, month.entries(actor).spending().total())
    return Account(workspace.balance_micros, workspace.balance_is_low, workspace.balance_read_at, usage)
