from collections.abc import Iterable
from uuid import UUID

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.selection import to_change
from sumeboard.web.problems import Invalid


def set_verdict(actor: Actor, asset_ids: Iterable[UUID], verdict: str) -> int:
    """Pick or reject, or with an empty `verdict` clear. Returns how many items now have it."""
    if verdict not in ("", *Asset.Verdict.values):
        raise Invalid({"verdict": "Give picked or rejected, or nothing to clear it."})
    return to_change(actor, asset_ids).update(verdict=verdict)
