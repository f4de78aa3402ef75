"""Keeps Sume's balance where pages can read it, and warns before it runs out."""

from django.db.models import Sum
from django.utils import timezone

from jobs import alerts, money
from jobs.models import Job, Workspace
from jobs.sume import Balance, Sume

# Sume's smallest top-up.
LOW_MICROS = 5 * money.DOLLAR


def refresh(sume: Sume) -> Balance | None:
    """None if this key may not read the balance. Raises SumeError if Sume cannot be read."""
    balance = sume.balance()
    Workspace.row().update(
        balance_micros=balance.micros if balance else None,
        month_usage_micros=balance.used_this_month_micros if balance else None,
        balance_read_at=timezone.now(),
    )
    unsent = Job.objects.unsent().aggregate(micros=Sum("reserved_micros", default=0))["micros"]
    if balance and balance.micros < max(LOW_MICROS, unsent):
        # One warning until the balance has recovered.
        if Workspace.row().filter(balance_is_low=False).update(balance_is_low=True):
            alerts.balance_is_low(balance.micros)
    else:
        Workspace.row().update(balance_is_low=False)
    return balance
