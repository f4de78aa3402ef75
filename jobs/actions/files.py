from uuid import UUID

from django.utils import timezone

from jobs.engine import leases
from jobs.models import Asset, Queue
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.web.problems import Conflict, NotFound


def find_asset(actor: Actor, asset_id: UUID) -> Asset:
    if asset := Asset.objects.visible_to(actor).filter(uuid=asset_id).first():
        return asset
    raise NotFound("There is no such file.")


def retry_copy(actor: Actor, asset_id: UUID) -> None:
    """Try a failing copy now, and not after its pause. It costs nothing."""
    asset = find_asset(actor, asset_id)
    actor.require(Role.CREATOR, asset.project_id)
    if not Asset.objects.uncopied().filter(pk=asset.pk).update(copy_due_at=timezone.now()):
        raise Conflict("This file is already stored.", code="already_stored")
    leases.summon_on_commit(Queue.FILES)
