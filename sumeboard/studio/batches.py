"""A batch as the board shows it: one card, however many jobs it has."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, Subquery

from jobs.models import Asset, Batch, Job, Status
from jobs.models.jobs import TERMINAL, UNFINISHED


@dataclass(frozen=True)
class Glance:
    """All that an unchanged refresh reads of a batch. It counts no ended job, so a finished batch costs nothing."""

    pk: int
    last_submission: int
    unfinished: Counter[str]

    @property
    def is_moving(self) -> bool:
        return self.unfinished.total() > self.unfinished[Status.HELD]


@dataclass(frozen=True)
class BatchCard:
    batch: Batch
    counts: Counter[str]
    is_moving: bool
    cover: UUID | None
    price_rose: bool

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def ended(self) -> int:
        return sum(self.counts[status] for status in TERMINAL)

    @property
    def outcomes(self) -> list[tuple[int, str]]:
        words = {Status.COMPLETED: "done", Status.FAILED: "failed", Status.CANCELED: "canceled", Status.HELD: "held"}
        return [(self.counts[status], word) for status, word in words.items() if self.counts[status]]


def glance_at(scope: Q, first: int | None, limit: int) -> dict[int, Glance]:
    """The latest batches, by their first submission."""
    batches = Batch.objects.filter(scope).values("pk").annotate(key=Min("submissions"), last=Max("submissions"))
    batches = batches.filter(key__lte=first) if first else batches.filter(key__isnull=False)
    latest = list(batches.order_by("-key").values_list("pk", "key", "last")[:limit])
    counts = _count([pk for pk, _, _ in latest], UNFINISHED)
    return {key: Glance(pk, last, counts[pk]) for pk, key, last in latest}


def cards(glances: Mapping[int, Glance]) -> dict[int, BatchCard]:
    ids = [glance.pk for glance in glances.values()]
    pictures = Asset.objects.in_library().exclude(thumbnail="")
    first = pictures.filter(job__batch=OuterRef("pk"), job__project=OuterRef("project")).order_by("job")
    batches = Batch.objects.select_related("user").annotate(
        cover=Subquery(first.values("uuid")[:1]),
        price_rose=Exists(Job.objects.held_for_price().filter(batch=OuterRef("pk"))),
    )
    found, counts = {batch.pk: batch for batch in batches.filter(pk__in=ids)}, _count(ids, Status.values)
    return {
        key: BatchCard(found[one.pk], counts[one.pk], one.is_moving, found[one.pk].cover, found[one.pk].price_rose)
        for key, one in glances.items()
    }


def _count(batch_ids: Collection[int], statuses: Sequence[str]) -> Mapping[int, Counter[str]]:
    counts = defaultdict[int, Counter[str]](Counter)
    jobs = Job.objects.filter(status__in=statuses, batch__in=batch_ids).order_by("status", "batch_id")
    for status, batch, count in jobs.values_list("status", "batch").annotate(Count("pk")):
        counts[batch][status] = count
    return counts
