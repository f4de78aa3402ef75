from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from jobs.models import Asset
from sumeboard.review import sources
from sumeboard.review.models import Decision, Link

# The largest storyboard, with a clip for every scene, fits on one.
PAGE_SIZE = 200


class Result(NamedTuple):
    number: int
    asset: Asset
    caption: str
    decision: Decision | None
    other_takes: Sequence[int]

    @property
    def title(self) -> str:
        return self.caption or f"Result {self.number}"


class Progress:
    """What a link shows now, which is only our own copies, and how far its guests have got."""

    def __init__(self, link: Link) -> None:
        offered = sources.offered_by(link)
        seen = Decision.objects.seen_through(link).select_related("recorded_by")
        decisions = {decision.asset_id: decision for decision in seen}
        self.results = [
            Result(number, entry.asset, entry.caption, decisions.get(entry.asset.pk), entry.other_takes)
            for number, entry in enumerate(offered, start=1)
            if entry.asset.archived
        ]
        self.total = len(self.results)
        self.on_their_way = len(offered) - self.total
        self.decided = sum(1 for result in self.results if result.decision)
        self.approved = sum(1 for result in self.results if result.decision and result.decision.approved)

    def __str__(self) -> str:
        return f"{self.decided:,} of {self.total:,} decided"

    @property
    def summary(self) -> str:
        counts = {
            "approved": self.approved,
            "with changes requested": self.decided - self.approved,
            "undecided": self.total - self.decided,
        }
        return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count) or "nothing to decide"

    def undecided(self) -> Iterator[Asset]:
        return (result.asset for result in self.results if not result.decision)

    def page(self, number: str | None) -> Page[Result]:
        return Paginator(self.results, PAGE_SIZE).get_page(number)
