"""What a link can show. A higher app adds a kind of its own by calling `register` in `AppConfig.ready`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Model
from django.db.models.signals import post_delete

from jobs.models import Asset, Batch, Job
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions.selection import to_change
from sumeboard.library.models import Collection
from sumeboard.review.models import Link
from sumeboard.review.models.links import SELECTION
from sumeboard.web.problems import Conflict, Invalid, NotFound

UNTITLED = "For your review"


@dataclass(frozen=True)
class Entry:
    asset: Asset
    caption: str = ""
    """Guests read it, so it is never a prompt."""
    other_takes: Sequence[int] = ()
    """The assets that it stands in for. Guests still read what was said of them through their link."""


@dataclass(frozen=True)
class Kind:
    model: type[Any]
    """It has a `project`."""
    entries: Callable[[int], Iterable[Entry]]
    """What to show for a row's primary key, in order."""
    includes: Callable[[int, Asset], bool]
    """Whether an asset is among those. It is asked for each file that a guest loads."""
    title: Callable[[Any], str] = str
    """A link's first title, from the row."""


@dataclass(frozen=True)
class Source:
    """Something that the actor who found it may share."""

    kind: str
    project_id: int
    title: str
    pk: int | None = None
    selected: Sequence[Asset] = ()


KINDS: dict[str, Kind] = {}


def register(name: str, kind: Kind) -> None:
    """Deleting a row revokes its links, which would otherwise show any row that came to have its id."""

    def revoke_links(instance: Model, **_: object) -> None:
        Link.objects.filter(kind=name, source=instance.pk).revoke()

    KINDS[name] = kind
    post_delete.connect(revoke_links, kind.model, weak=False)


def find(actor: Actor, kind: str, **lookup: int | UUID) -> Source:
    rows = KINDS[kind].model.objects.filter(project__in=actor.projects(), **lookup) if kind in KINDS else []
    if not rows:
        raise NotFound("There is no such thing to share.")
    actor.require(Role.CREATOR, rows[0].project_id)
    return Source(kind, rows[0].project_id, KINDS[kind].title(rows[0]), pk=rows[0].pk)


def selection(actor: Actor, asset_ids: Sequence[UUID]) -> Source:
    """In the order given."""
    found = {asset.uuid: asset for asset in to_change(actor, asset_ids)}
    assets = [found[asset_id] for asset_id in dict.fromkeys(asset_ids)]
    if any(asset.trashed_at for asset in assets):
        raise Conflict("What is in the trash cannot be shared. Restore it first.", code="trashed")
    if len({asset.project_id for asset in assets}) > 1:
        raise Invalid({"project": "A link shows the work of one project. Share each project’s by itself."})
    return Source(SELECTION, assets[0].project_id, UNTITLED, selected=assets)


def results_of(actor: Actor, job_ids: Sequence[UUID]) -> Source:
    """A selection of these jobs' outputs, without those in the trash."""
    jobs = {job.uuid: job for job in Job.objects.visible_to(actor).filter(uuid__in=job_ids).prefetch_related("assets")}
    asset_ids = []
    for job_id in job_ids:
        if job_id not in jobs:
            raise NotFound(f"There is no job {job_id}.")
        if not (kept := [asset.uuid for asset in jobs[job_id].outputs if _is_kept(asset)]):
            raise Conflict(f"Job {job_id} has no result to share.", code="no_result")
        asset_ids += kept
    return selection(actor, asset_ids)


def offered_by(link: Link) -> list[Entry]:
    """What guests are shown, and what they will be once it has been copied."""
    if link.source is None:
        entries: Iterable[Entry] = [Entry(row.asset) for row in link.selected.select_related("asset")]
    else:
        entries = KINDS[link.kind].entries(link.source)
    offered: dict[int, Entry] = {}
    for entry in entries:
        if _may_offer(link, entry.asset):
            offered.setdefault(entry.asset.pk, entry)
    return list(offered.values())


def find_shown(link: Link, asset_id: UUID) -> Asset:
    asset = Asset.objects.filter(uuid=asset_id).first()
    if asset and asset.archived and _may_offer(link, asset) and _includes(link, asset):
        return asset
    raise NotFound("This link does not show that result now. Reload the page to see what it does.")


def shows_remarks_on(link: Link, asset: Asset) -> bool:
    return any(entry.asset == asset or asset.pk in entry.other_takes for entry in offered_by(link))


def _may_offer(link: Link, asset: Asset) -> bool:
    """Whatever the source says, a result that was trashed or moved to another project is withdrawn."""
    return asset.project_id == link.project_id and _is_kept(asset)


def _is_kept(asset: Asset) -> bool:
    return not (asset.trashed_at or asset.purged_at)


def _includes(link: Link, asset: Asset) -> bool:
    if link.source is None:
        return link.selected.filter(asset=asset).exists()
    return KINDS[link.kind].includes(link.source, asset)


def _collected(collection_id: int) -> list[Entry]:
    return [Entry(asset) for asset in Asset.objects.filter(collections=collection_id)]


def _is_collected(collection_id: int, asset: Asset) -> bool:
    return asset.collections.filter(pk=collection_id).exists()


def _picks(batch_id: int) -> list[Entry]:
    """Each pick is followed by its retouched versions, and theirs."""
    generation = Asset.objects.filter(job__batch=batch_id, verdict=Asset.Verdict.PICKED).order_by("job", "pk")
    found = list(generation)
    places: dict[int | None, tuple[int, ...]] = {asset.pk: (place,) for place, asset in enumerate(found)}
    while generation := Asset.objects.filter(version_of__in=[asset.pk for asset in generation]):
        places |= {version.pk: (*places[version.version_of_id], version.pk) for version in generation}
        found += generation
    wanted = (asset for asset in found if asset.verdict != Asset.Verdict.REJECTED)
    return [Entry(asset) for asset in sorted(wanted, key=lambda asset: places[asset.pk])]


def _is_pick(batch_id: int, asset: Asset) -> bool:
    original = asset
    while original.version_of:
        original = original.version_of
    is_pick = original.verdict == Asset.Verdict.PICKED and original.job and original.job.batch_id == batch_id
    return bool(is_pick) and asset.verdict != Asset.Verdict.REJECTED


register("collection", Kind(Collection, _collected, _is_collected))
# A batch is named after a file or a token, which is not for a client to read.
register("batch", Kind(Batch, _picks, _is_pick, title=lambda batch: UNTITLED))
