"""The team's side of a review."""

from uuid import UUID

from django.db import transaction

from jobs.models import Asset
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions.items import find_item
from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.review.actions.words import add_remark, one_line
from sumeboard.review.models import Decision, Remark
from sumeboard.review.models.feedback import LONGEST_NAME, LONGEST_NOTE
from sumeboard.web.problems import Conflict


def reply(actor: Actor, link_id: UUID, asset_id: UUID, text: str) -> Remark:
    """Only that link's guests see it, so it is refused when they could not."""
    found, asset = links.link_to_change(actor, link_id), find_item(actor, asset_id)
    if not sources.shows_remarks_on(found, asset):
        raise Conflict("The link does not show this result now, so the client would not see a reply.", code="not_shown")
    with links.locked(found) as link:
        if not link.is_open:
            raise Conflict(f"The link is {link.state}, so the client would not see a reply.", code=link.state)
        return add_remark(link, asset, text, name=str(actor.user), user=actor.user)


def record_approval(actor: Actor, asset_id: UUID, *, name: str, note: str, approved: bool = True) -> Decision:
    """A client's word that came by other means, which `note` names. With `approved` off, they asked for changes."""
    asset = find_item(actor, asset_id)
    actor.require(Role.MANAGER, asset.project_id)
    if asset.trashed_at:
        raise Conflict("This result is in the trash. Restore it first.", code="trashed")
    name, note = one_line("name", name, LONGEST_NAME), one_line("note", note, LONGEST_NOTE)
    with transaction.atomic():
        latest = Asset.objects.select_for_update().get(pk=asset.pk).decisions.last()
        if latest and (latest.name, latest.note, latest.approved) == (name, note, approved):
            return latest
        decision = asset.decisions.create(name=name, note=note, approved=approved, recorded_by=actor.user)
        what = f"Recorded “{decision}” on item {asset}"
        audit.record(actor, audit.Topic.REVIEWS, what, project_id=asset.project_id)
    return decision
