"""Where each result stands with the client, for apps that act on approval."""

from collections.abc import Iterable

from sumeboard.review.models import Decision


def latest(asset_ids: Iterable[int]) -> dict[int, Decision]:
    """The newest decision on each of these assets that has one, by whatever link it came."""
    return {decision.asset_id: decision for decision in Decision.objects.filter(asset__in=list(asset_ids))}
