"""Lets in scripts and agents, whose every request carries a token."""

from sumeboard.accounts.actions.tokens import authenticate_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.rate_limit import RateLimited, count_request
from sumeboard.web.problems import DatabaseUnavailable, Forbidden, Problem

SEND_A_TOKEN = "Send a working token as “Authorization: Bearer <token>”."


class Unauthorized(Problem):
    status = 401
    code = "unauthorized"


def admit(secret: str, *, advice: str = SEND_A_TOKEN) -> Actor:
    """The actor of a working token that is within its rate limit."""
    actor = authenticate_token(secret)
    if not (actor and actor.token):
        raise Unauthorized(advice)
    count_request(actor.token)
    return actor


def require_writer(actor: Actor) -> None:
    if actor.read_only:
        raise Forbidden("This token may only read.", code="read_only_token")


def headers_of(problem: Problem) -> dict[str, str]:
    """What HTTP wants said beside a refusal."""
    match problem:
        case Unauthorized():
            return {"WWW-Authenticate": "Bearer"}
        case RateLimited() | DatabaseUnavailable():
            return {"Retry-After": str(problem.retry_after)}
    return {}
