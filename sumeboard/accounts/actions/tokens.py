"""API tokens: made, limited, revoked and recognised."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from sumeboard.accounts import audit
from sumeboard.accounts.actions.projects import known_projects
from sumeboard.accounts.actions.saving import validate
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Token, User
from sumeboard.web.problems import Forbidden, Invalid, NotFound


@dataclass(frozen=True)
class Limits:
    """How much less than its owner a token may do. It never may do more."""

    projects: Collection[Project] | None = None
    """None for all of the owner's, present and future."""
    read_only: bool = False
    expires_at: datetime | None = None

    def __str__(self) -> str:
        reach = "all their projects" if self.projects is None else ", ".join(f"“{each}”" for each in self.projects)
        ends = f"until {timezone.localtime(self.expires_at):%d %b %Y}" if self.expires_at else "with no expiry"
        return f"to {'read' if self.read_only else 'read and write'} in {reach or 'no project'}, {ends}"


UNLIMITED = Limits()


@transaction.atomic
def issue_token(actor: Actor, owner: User, name: str, limits: Limits = UNLIMITED) -> tuple[Token, str]:
    """A new token for `owner`, with the secret that cannot be shown again."""
    if actor.token or not (actor.user == owner or actor.user.is_superuser):
        raise Forbidden("Only its owner or an administrator, signed in, may make a token.")
    if limits.projects and not set(limits.projects) <= set(known_projects(Actor(owner))):
        raise Invalid({"projects": f"Choose among the projects that {owner} is in."})
    secret = f"smb_{secrets.token_urlsafe(32)}"
    token = Token(
        user=owner,
        name=name,
        digest=Token.digest_of(secret),
        hint=secret[:10],
        all_projects=limits.projects is None,
        read_only=limits.read_only,
        expires_at=limits.expires_at,
    )
    validate(token)
    token.save()
    token.projects.set(limits.projects or [])
    audit.record(actor, audit.Topic.TOKENS, f"Made {_named(token)}, {limits}.")
    return token, secret


def find_token(actor: Actor, token_id: int) -> Token:
    if not (token := Token.objects.visible_to(actor).select_related("user").filter(pk=token_id).first()):
        raise NotFound("There is no such token.")
    return token


@transaction.atomic
def revoke_token(actor: Actor, token: Token) -> None:
    """It stops working at once. Jobs that it has made carry on."""
    token = find_token(actor, token.pk)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(actor, audit.Topic.TOKENS, f"Revoked {_named(token)}.")


def authenticate_token(secret: str) -> Actor | None:
    token = Token.objects.working().select_related("user").filter(digest=Token.digest_of(secret)).first()
    return Actor(token.user, token) if token else None


def _named(token: Token) -> str:
    return f"{token.user}’s token “{token}” ({token.hint}…)"
