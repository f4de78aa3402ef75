"""How far batches have got and what they have cost, in a few queries however many there are."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Min, Q, Sum, Value

from jobs import wording
from jobs.models import Batch, Job, Status, Submission
from jobs.models.jobs import TERMINAL, UNFINISHED
from sumeboard.sheets.models import Cell, Sheet, Version
from sumeboard.sheets.places import Places, superseded

NOT_RUN, MOVED = "not run", "moved"


@dataclass
class Progress:
    """`counts` has each place once, by its latest job's status. The rest covers every job, in any version."""

    is_paused: bool
    counts: Counter[str] = field(default_factory=Counter)
    not_run: int = 0
    unfinished: Counter[str] = field(default_factory=Counter)
    spent_micros: int = 0
    reserved_micros: int = 0

    @property
    def total(self) -> int:
        return self.counts.total() + self.not_run

    @property
    def ended(self) -> int:
        return sum(self.counts[status] for status in TERMINAL)

    @property
    def not_started(self) -> int:
        return self.unfinished[Status.WAITING] + self.unfinished[Status.HELD]

    @property
    def is_moving(self) -> bool:
        resting = self.not_started if self.is_paused else self.unfinished[Status.HELD]
        return self.unfinished.total() > resting

    @property
    def state(self) -> str:
        if self.is_paused:
            return "paused"
        if self.unfinished:
            return "running" if self.is_moving else "held"
        return "partial" if self.not_run else "finished"

    @property
    def tally(self) -> str:
        parts = [wording.tally(self.counts), f"{self.not_run:,} not run" if self.not_run else ""]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Cause:
    code: str
    count: int
    explanation: str


def progress_of(batches: Sequence[Batch], version: Version | None = None) -> dict[int, Progress]:
    """By batch. Places are those of each one's current version, unless a `version` of the only batch is given."""
    found = {batch.pk: Progress(is_paused=batch.paused_at is not None) for batch in batches}
    versions = dict(Sheet.objects.filter(batch__in=batches, current__isnull=False).values_list("current", "batch"))
    if version:
        versions = {version.pk: batches[0].pk}

    sums = {
        "spent": Sum("cost_micros", default=0),
        "held": Sum("reserved_micros", filter=Q(cost_micros=None), default=0),
    }
    jobs = Job.objects.filter(batch__in=batches).values_list("batch", "status").annotate(Count("status"), **sums)
    for batch_id, status, count, spent, reserved in jobs:
        found[batch_id].spent_micros += spent
        found[batch_id].reserved_micros += reserved
        if status in UNFINISHED:
            found[batch_id].unfinished[status] = count
        if batch_id not in versions.values():
            found[batch_id].counts[status] = count

    plain = [batch for batch in batches if batch.pk not in versions.values()]
    replaced = Job.objects.filter(pk__in=superseded(plain)).exclude(batch=None).values_list("batch", "status")
    for batch_id, status, count in replaced.annotate(Count("pk")):
        found[batch_id].counts -= Counter({status: count})

    for version_id, cells in _cells_by_status(versions).items():
        progress = found[versions[version_id]]
        progress.not_run = cells.pop(NOT_RUN, 0)
        progress.counts = +cells
    return found


def activity_of(batches: Sequence[Batch]) -> dict[int, list[object]]:
    """By batch, facts that change whenever its progress does. They read no settled job, so they are cheap to poll."""
    facts = defaultdict[int, list[object]](list)
    unfinished = Job.objects.unfinished().filter(batch__in=batches).values_list("batch", "status")
    uncosted = Job.objects.filter(due_at__isnull=False, cost_micros=None).values_list("batch", flat=True)
    runs = Batch.objects.filter(pk__in=[batch.pk for batch in batches]).values_list("pk", "paused_at", "sheet__current")
    for batch_id, *rest in [
        *unfinished.annotate(Count("pk")).order_by("status", "batch"),
        *runs.annotate(Count("submissions")),
        *Counter(uncosted).items(),
    ]:
        facts[batch_id].append(rest)
    return facts


def causes_of_failure(places: Places) -> list[Cause]:
    """The commonest first, each in the words of its first job."""
    groups = places.failed().values_list("error_code").annotate(count=Count("pk"), first=Min("pk"))
    ranked = list(groups.order_by("-count", "error_code"))
    examples = Job.objects.in_bulk([first for _, _, first in ranked])
    return [Cause(code, count, wording.error_message(examples[first])) for code, count, first in ranked]


def _cells_by_status(batches: Mapping[int, int]) -> dict[int, Counter[str]]:
    """By version, given each one's batch. A job that was moved to another project has left its batch, and is left out.

    Most jobs have completed, so only the others are followed to their cells. One statement keeps the parts in step.
    """
    cells, counted = Cell.objects.order_by(), {"every": Count("pk"), "run": Count("item")}
    whole = cells.filter(version__in=batches).values_list("version", Value(Status.COMPLETED.value))
    others = cells.filter(
        item__job__batch__in=batches.values(), item__job__status__in=(*UNFINISHED, Status.FAILED, Status.CANCELED)
    ).values_list("version", "item__job__status")
    gone = Job.objects.filter(batch=None, submission__in=Submission.objects.filter(batch__in=batches.values()))
    moved = cells.filter(item__job__in=gone).values_list("version", Value(MOVED))

    found = defaultdict[int, Counter[str]](Counter)
    for version_id, status, every, run in whole.annotate(**counted).union(
        others.annotate(**counted), moved.annotate(**counted), all=True
    ):
        found[version_id][NOT_RUN] += every - run
        if status != MOVED:
            found[version_id][status] += run
        if status != Status.COMPLETED:
            found[version_id][Status.COMPLETED] -= run
    return {version_id: found[version_id] for version_id in batches}
