"""Finding the items to look at."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from jobs.models import Asset
from jobs.models.assets import AssetQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import NotFound, Problem

COMPARED = range(2, 5)


class Neighbours(NamedTuple):
    """Each side starts with the nearest."""

    newer: list[Asset]
    older: list[Asset]


def items(actor: Actor) -> AssetQuerySet:
    """Results and uploads, also once trashed: their history stays."""
    return Asset.objects.visible_to(actor).exclude(role=Asset.Role.POSTER).select_related("job", "project", "user")


def find_item(actor: Actor, asset_id: UUID) -> Asset:
    if asset := items(actor).filter(uuid=asset_id).first():
        return asset
    raise NotFound("There is no such item.")


def to_compare(actor: Actor, asset_ids: Sequence[UUID]) -> list[Asset]:
    """In the order given."""
    wanted = dict.fromkeys(asset_ids)
    if len(wanted) not in COMPARED:
        raise Problem(f"Choose {COMPARED[0]} to {COMPARED[-1]} items to compare.")
    return [find_item(actor, asset_id) for asset_id in wanted]


def neighbours(asset: Asset, among: AssetQuerySet, count: int) -> Neighbours:
    """`asset` need not be among them, as when its verdict has just taken it out of a filter."""
    among = among.select_related("job")
    return Neighbours(
        newer=list(among.filter(pk__gt=asset.pk).order_by("pk")[:count]),
        older=list(among.filter(pk__lt=asset.pk).order_by("-pk")[:count]),
    )
