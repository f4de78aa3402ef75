"""File links that need no header, because an agent hands them to tools and people that have no token."""

from datetime import timedelta
from uuid import UUID

from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

from jobs.actions.files import find_asset
from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Token
from sumeboard.agents.callers import Caller
from sumeboard.web.problems import NotFound

LIFETIME = timedelta(minutes=15)
SALT = "sumeboard.agents.links"
EXPIRED = "This link has expired. Ask jobs_result for a new one."


def link_to(asset: Asset, caller: Caller) -> str:
    token = caller.actor.token
    signed = TimestampSigner(salt=SALT, sep=".").sign(f"{asset.uuid.hex}-{token and token.pk}")
    return caller.site_url + reverse("agent-file", args=[signed])


def follow(signed: str) -> Asset:
    """A link ends early if its token does, or if the token can no longer see the file."""
    try:
        asset_id, token_id = TimestampSigner(salt=SALT, sep=".").unsign(signed, max_age=LIFETIME).split("-")
        token = Token.objects.working().select_related("user").get(pk=token_id)
    except (BadSignature, Token.DoesNotExist):
        raise NotFound(EXPIRED) from None
    return find_asset(Actor(token.user, token), UUID(asset_id))
