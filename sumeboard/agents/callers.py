"""Who is calling a tool, over either transport."""

from contextvars import ContextVar
from dataclasses import dataclass

from jobs.actions.wait import HangUp
from sumeboard.accounts.actor import Actor


@dataclass(frozen=True)
class Caller:
    actor: Actor
    site_url: str
    hang_up: HangUp | None = None


current: ContextVar[Caller] = ContextVar("caller")
