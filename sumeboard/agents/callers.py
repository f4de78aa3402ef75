"""Who is calling a tool, over either transport."""

from contextvars import ContextVar
from dataclasses import dataclass

from jobs.actions.wait import HangUp
from sumeboard.accounts.actions.tokens import authenticate_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.rate_limit import count_request
from sumeboard.web.problems import Problem


class Unauthorized(Problem):
    status = 401
    code = "unauthorized"


@dataclass(frozen=True)
class Caller:
    actor: Actor
    site_url: str
    hang_up: HangUp | None = None


current: ContextVar[Caller] = ContextVar("caller")


def admit(secret: str, *, advice: str) -> Actor:
    """The actor of a working token that is within its rate limit."""
    actor = authenticate_token(secret)
    if not (actor and actor.token):
        raise Unauthorized(advice)
    count_request(actor.token)
    return actor
