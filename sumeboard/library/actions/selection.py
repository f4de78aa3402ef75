from collections.abc import Iterable
from uuid import UUID

from jobs.models import Asset
from jobs.models.assets import AssetQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Invalid, NotFound

MAX_SELECTED = 500


def to_change(actor: Actor, asset_ids: Iterable[UUID]) -> AssetQuerySet:
    """The items named, provided that `actor` may change every one."""
    wanted = set(asset_ids)
    if not 0 < len(wanted) <= MAX_SELECTED:
        raise Invalid({"assets": f"Select from 1 to {MAX_SELECTED} items."})
    items = Asset.objects.visible_to(actor).exclude(role=Asset.Role.POSTER).filter(purged_at=None)
    projects = dict(items.filter(uuid__in=wanted).order_by().values_list("pk", "project"))
    if len(projects) < len(wanted):
        raise NotFound("There is no such item." if len(wanted) == 1 else "Some of these items are no longer there.")
    for project_id in set(projects.values()):
        actor.require(Role.CREATOR, project_id)
    return Asset.objects.filter(pk__in=projects)
