"""What clients have said of results, as the team sees it: `review/feedback.html` draws one `Feedback`."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.review.models import Decision, Link, Remark


@dataclass(frozen=True)
class Thread:
    link: Link
    remarks: list[Remark]
    takes_reply: bool


@dataclass
class Feedback:
    asset: Asset
    may_reply: bool
    may_record: bool
    decisions: list[Decision] = field(default_factory=list)
    """Oldest first."""
    remarks: list[Remark] = field(default_factory=list)
    through: Link | None = None
    """A link on which to offer a reply although nothing has been said there."""

    @property
    def decision(self) -> Decision | None:
        return self.decisions[-1] if self.decisions else None

    @property
    def threads(self) -> list[Thread]:
        """One for each link, since a reply goes only to that link's guests."""
        links = [*(decision.link for decision in self.decisions), *(remark.link for remark in self.remarks)]
        return [
            Thread(
                link,
                [remark for remark in self.remarks if remark.link == link],
                takes_reply=self.may_reply and link.is_open and link.project_id == self.asset.project_id,
            )
            for link in dict.fromkeys([*links, self.through])
            if link
        ]

    @property
    def version(self) -> str:
        """Changes whenever it should be drawn again."""
        threads = [(thread.link.title, thread.takes_reply) for thread in self.threads]
        facts = (self.asset.pk, len(self.decisions), len(self.remarks), self.may_record, threads)
        return hashlib.blake2s(repr(facts).encode(), digest_size=5).hexdigest()


def load(actor: Actor, assets: Iterable[Asset], *, through: Link | None = None) -> dict[int, Feedback]:
    """By each asset's primary key, in four queries however many there are."""
    creates, manages = (set(actor.projects(role).values_list("pk", flat=True)) for role in (Role.CREATOR, Role.MANAGER))
    loaded = {
        asset.pk: Feedback(
            asset,
            may_reply=asset.project_id in creates and not asset.trashed_at,
            may_record=asset.project_id in manages and not asset.trashed_at,
            through=through,
        )
        for asset in assets
    }
    for decision in Decision.objects.visible_to(actor).filter(asset__in=loaded).select_related("link", "recorded_by"):
        loaded[decision.asset_id].decisions.append(decision)
    for remark in Remark.objects.visible_to(actor).filter(asset__in=loaded).select_related("link"):
        loaded[remark.asset_id].remarks.append(remark)
    return loaded
