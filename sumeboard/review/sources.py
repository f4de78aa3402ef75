"""What a link can show. A higher app adds a kind of its own by calling `register` in `AppConfig.ready`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, Q

from jobs.models import Asset, Batch
from sumeboard.library.models import Collection
from sumeboard.review.models import Link
from sumeboard.review.models.links import SELECTION


@dataclass(frozen=True)
class Entry:
    asset: Asset
    caption: str = ""
    """Guests read it, so it is never a prompt."""


@dataclass(frozen=True)
class Kind:
    model: type[Any]
    entries: Callable[[int], Iterable[Entry]]


KINDS: dict[str, Kind] = {}


def register(name: str, model: type[Model], entries: Callable[[int], Iterable[Entry]]) -> None:
    """`model` has a `project`, and its text is a link's first title.

    `entries` takes a row's primary key and gives what to show, in order: nothing, if the row is gone.
    """
    KINDS[name] = Kind(model, entries)


def shown_by(link: Link) -> list[Entry]:
    """All that a guest may see: our own untrashed copies in the link's project, whatever the source offers."""
    shown: dict[int, Entry] = {}
    for entry in offered_by(link):
        if entry.asset.archived:
            shown.setdefault(entry.asset.pk, entry)
    return list(shown.values())


def offered_by(link: Link) -> list[Entry]:
    """What is shown, and what will be once it has been copied."""
    if link.kind == SELECTION or link.source is None:
        entries: Iterable[Entry] = [Entry(row.asset) for row in link.selected.select_related("asset")]
    else:
        entries = KINDS[link.kind].entries(link.source)
    return [
        entry
        for entry in entries
        if entry.asset.project_id == link.project_id and not (entry.asset.trashed_at or entry.asset.purged_at)
    ]


def _collected(collection_id: int) -> list[Entry]:
    return [Entry(asset) for asset in Asset.objects.filter(collections=collection_id)]


def _picks(batch_id: int) -> list[Entry]:
    """Each pick is followed by its retouched versions, and theirs."""
    found = list(Asset.objects.filter(job__batch=batch_id, verdict=Asset.Verdict.PICKED).order_by("job", "pk"))
    places = {asset.pk: (place,) for place, asset in enumerate(found)}
    generation = found
    while generation := list(Asset.objects.filter(~Q(pk__in=places), version_of__in=generation)):
        places |= {version.pk: (*places[version.version_of_id], version.pk) for version in generation}  # type: ignore[index, misc]
        found = [*found, *generation]
    wanted = (asset for asset in found if asset.verdict != Asset.Verdict.REJECTED)
    return [Entry(asset) for asset in sorted(wanted, key=lambda asset: places[asset.pk])]


register("collection", Collection, _collected)
register("batch", Batch, _picks)
