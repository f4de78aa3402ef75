"""Tokens together with their spend caps, which are budgets."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Prefetch, QuerySet

from jobs.actions.budgets import remove_budget, set_budget, standings
from jobs.budgeting import Standing
from jobs.models import Budget
from sumeboard.accounts.actions.projects import known_projects
from sumeboard.accounts.actions.tokens import Limits, find_token, issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token
from sumeboard.web.problems import Invalid

Caps = dict[str, int]
"""Micro-dollars, by `Budget.Period`."""


@dataclass(frozen=True)
class CappedToken:
    token: Token
    caps: list[Standing]


@transaction.atomic
def issue_capped_token(actor: Actor, name: str, limits: Limits, caps: Caps) -> tuple[Token, str]:
    """One transaction, so that the token never exists without its caps."""
    # Also keeps a reload of the page that shows the secret from making a second token.
    if actor.user.tokens.filter(pk__in=Token.objects.working(), name=name).exists():
        raise Invalid({"name": "You already have a token with this name. Revoke it, or choose another name."})
    token, secret = issue_token(actor, actor.user, name, limits)
    set_caps(actor, token, caps)
    return token, secret


@transaction.atomic
def set_caps(actor: Actor, token: Token, caps: Caps) -> None:
    """Makes these the token's only caps."""
    token = find_token(actor, token.pk)
    for budget in token.budgets.exclude(period__in=caps):
        remove_budget(actor, budget)
    for period, micros in caps.items():
        set_budget(actor, Budget(token=token, period=period, micros=micros))


def with_caps(actor: Actor, tokens: QuerySet[Token]) -> list[CappedToken]:
    """Each token's `projects` holds only those that the actor still knows of."""
    listed = list(tokens.select_related("user").prefetch_related(Prefetch("projects", known_projects(actor))))
    caps = standings(actor, Budget.objects.filter(token__in=listed))
    return [CappedToken(token, [cap for cap in caps if cap.budget.token_id == token.pk]) for token in listed]
