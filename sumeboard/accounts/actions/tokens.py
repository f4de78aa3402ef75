import secrets

from django.utils import timezone

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token, User
from sumeboard.web.problems import Forbidden


def issue_token(actor: Actor, owner: User, name: str) -> tuple[Token, str]:
    """A new token for `owner`, with the secret that cannot be shown again."""
    _require_control_of(actor, owner)
    secret = f"smb_{secrets.token_urlsafe(32)}"
    return Token.objects.create(user=owner, name=name, digest=Token.digest_of(secret), hint=secret[:10]), secret


def revoke_token(actor: Actor, token: Token) -> None:
    _require_control_of(actor, token.user)
    Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())


def authenticate_token(secret: str) -> Actor | None:
    live = Token.objects.select_related("user").filter(revoked_at=None, user__is_active=True)
    token = live.filter(digest=Token.digest_of(secret)).first()
    return Actor(token.user, token) if token else None


def _require_control_of(actor: Actor, owner: User) -> None:
    if actor.token or not (actor.user == owner or actor.user.is_superuser):
        raise Forbidden("Only its owner or an administrator, signed in, may manage a token.")
