"""A batch's work as rows of places. A place shows its item's latest job, and its takes are that job's results.

A storyboard's batch, or one made through the API, has no sheet. Each job, with its redos, is then a row of one place.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT

from jobs.models import Asset, Batch, Job, Status
from jobs.models.assets import AssetQuerySet
from jobs.models.jobs import JobQuerySet
from sumeboard.sheets.models import Cell, Item, Sheet, Version
from sumeboard.sheets.models.items import has_result
from sumeboard.web.problems import NotFound

ROWS_PER_QUERY = 200


class Spot(NamedTuple):
    """A place before its job and files are loaded."""

    row: int
    column: int
    row_name: str
    variant: str
    words: dict[str, str]
    source_id: int | None
    job_id: int | None
    retouched_id: int | None


@dataclass(frozen=True)
class Place:
    row: int
    column: int
    row_name: str
    variant: str
    words: dict[str, str]
    source: Asset | None
    job: Job | None
    retouched: Asset | None
    is_moved: bool
    """Its job now belongs to another project, so nothing of it is shown here."""

    @property
    def takes(self) -> list[Asset]:
        made = [self.retouched] if self.retouched else self.job.outputs if self.job else []
        return [asset for asset in made if not asset.trashed_at]

    @property
    def picks(self) -> list[Asset]:
        return [take for take in self.takes if take.verdict == Asset.Verdict.PICKED]

    @property
    def ratio(self) -> str:
        return self.words.get("ratio", "")


class Places(ABC):
    def __init__(self, batch: Batch, version: Version | None) -> None:
        self.batch = batch
        self.version = version

    @staticmethod
    def of(batch: Batch, number: int | None = None) -> "Places":
        """The version with this number, or else the current one."""
        versions = Version.objects.filter(sheet__batch=batch).select_related("sheet").defer("table", "recipe")
        if version := versions.filter(Q(number=number) if number else Q(sheet__current=F("pk"))).first():
            return _SheetPlaces(batch, version)
        if number:
            raise NotFound("This batch has no such version.")
        return _PlainPlaces(batch, None)

    @property
    @abstractmethod
    def jobs(self) -> JobQuerySet:
        """The latest job of each place that has been run."""

    @property
    @abstractmethod
    def variants(self) -> list[str]:
        """The columns' headings."""

    @abstractmethod
    def rows(self, having: JobQuerySet | None = None) -> list[int]:
        """In order: all rows, or those with one of these latest jobs."""

    @abstractmethod
    def ratios(self) -> list[str]:
        """In the order in which they first appear."""

    @abstractmethod
    def _spots(self, rows: Collection[int]) -> list[Spot]: ...

    def rows_holding(self, cells: int) -> int:
        """How many rows make a page of about this many cells."""
        return max(cells // max(len(self.variants), 1), 1)

    def in_rows(self, rows: Sequence[int]) -> Iterator[Place]:
        for start in range(0, len(rows), ROWS_PER_QUERY):
            spots = self._spots(rows[start : start + ROWS_PER_QUERY])
            jobs = self.batch.jobs.for_display().defer("body").in_bulk({spot.job_id for spot in spots} - {None})
            files = {pk for spot in spots for pk in (spot.source_id, spot.retouched_id) if pk}
            assets = self.batch.project.assets.select_related("user").in_bulk(files)
            for spot in spots:
                job = jobs.get(spot.job_id)
                # A redo may have changed the model. A column of that name comes first.
                words = {"model": job.model_id if job else ""} | spot.words
                source, retouched = assets.get(spot.source_id), assets.get(spot.retouched_id) if job else None
                is_moved = spot.job_id is not None and job is None
                yield Place(spot.row, spot.column, spot.row_name, spot.variant, words, source, job, retouched, is_moved)

    @property
    def takes(self) -> AssetQuerySet:
        retouched = self._retouched.filter(job__in=self.jobs)
        results = Asset.objects.outputs().filter(job__in=self.jobs.exclude(pk__in=self._retouched.values("job")))
        # With OR in place of a union, PostgreSQL would read every file.
        either = results.order_by().values("pk").union(retouched.values("retouched"))
        return Asset.objects.filter(pk__in=either, trashed_at=None)

    def with_take(self, *verdicts: str) -> JobQuerySet:
        return self.jobs.filter(self._has_take(verdict__in=verdicts, trashed_at=None))

    def failed(self) -> JobQuerySet:
        return self.jobs.filter(status=Status.FAILED)

    def rejected(self) -> JobQuerySet:
        """Where a take was rejected, even if it was then thrown away, and no other is left to choose.

        A cell whose redo was canceled is still rejected, or nothing could ever run it again.
        """
        left = self._has_take(verdict__in=("", Asset.Verdict.PICKED), trashed_at=None)
        canceled = Item.objects.filter(batch=self.batch, job__in=self.batch.jobs.filter(status=Status.CANCELED))
        undone = Q(pk__in=canceled.filter(has_result()).values("job"))
        return self.jobs.filter(self._has_take(verdict=Asset.Verdict.REJECTED) | undone, ~left, ended_at__isnull=False)

    def verdicts(self) -> Counter[str]:
        return Counter(self.takes.order_by().values_list("verdict", flat=True))

    @property
    def _retouched(self) -> QuerySet[Item]:
        return Item.objects.filter(batch=self.batch, retouched__isnull=False)

    def _has_take(self, **lookups: object) -> Q:
        result = Exists(Asset.objects.outputs().filter(job=OuterRef("pk"), **lookups))
        uploads = self._retouched.filter(**{f"retouched__{name}": value for name, value in lookups.items()})
        return Q(result, ~Q(pk__in=self._retouched.values("job"))) | Q(pk__in=uploads.values("job"))


class _SheetPlaces(Places):
    @property
    def _cells(self) -> QuerySet[Cell]:
        return Cell.objects.filter(version=self.version)

    @property
    def jobs(self) -> JobQuerySet:
        return self.batch.jobs.filter(pk__in=self._cells.filter(item__isnull=False).values("item__job"))

    @cached_property
    def variants(self) -> list[str]:
        headings = dict(self._cells.order_by().values_list("column", "variant").distinct())
        return [headings.get(column, "") for column in range(max(headings, default=-1) + 1)]

    def rows(self, having: JobQuerySet | None = None) -> list[int]:
        cells = self._cells if having is None else self._cells.filter(item__job__in=having)
        return list(cells.order_by("row").values_list("row", flat=True).distinct())

    def ratios(self) -> list[str]:
        return list(dict.fromkeys(self._cells.values_list(KT("words__ratio"), flat=True)))

    def _spots(self, rows: Collection[int]) -> list[Spot]:
        fields = ("row", "column", "row_name", "variant", "words", "source", "item__job", "item__retouched")
        spots = [Spot(*values) for values in self._cells.filter(row__in=rows).values_list(*fields)]
        values = {spot.row: spot.words for spot in spots if spot.column == 0}
        return [spot._replace(words=values[spot.row] | spot.words) for spot in spots]


class _PlainPlaces(Places):
    @property
    def jobs(self) -> JobQuerySet:
        return self.batch.jobs.exclude(pk__in=superseded([self.batch]))

    @property
    def variants(self) -> list[str]:
        return [""]

    def rows(self, having: JobQuerySet | None = None) -> list[int]:
        wanted = None if having is None else set(having.values_list("pk", flat=True))
        return [row for row, (job_id, _) in enumerate(self._latest) if wanted is None or job_id in wanted]

    def ratios(self) -> list[str]:
        inputs = self.jobs.order_by("pk").values_list("input", flat=True)
        return list(dict.fromkeys(str(input.get("aspect_ratio", "")) for input in inputs))

    def _spots(self, rows: Collection[int]) -> list[Spot]:
        latest = {row: self._latest[row] for row in rows if row < len(self._latest)}
        shown = self.batch.jobs.filter(pk__in=[job_id for job_id, _ in latest.values()])
        ratios = {pk: str(input.get("aspect_ratio", "")) for pk, input in shown.values_list("pk", "input")}
        return [
            Spot(row, 0, str(row + 1), "", {"ratio": ratios.get(job_id, "")}, None, job_id, upload)
            for row, (job_id, upload) in latest.items()
        ]

    @cached_property
    def _latest(self) -> list[tuple[int, int | None]]:
        """Each row's latest job, and its retouched upload."""
        made = Job.objects.filter(submission__batch=self.batch).order_by("pk").values_list("pk", flat=True)
        items = Item.objects.filter(batch=self.batch).values_list("jobs", "job", "retouched")
        moved_on = {earlier: (latest, upload) for earlier, latest, upload in items}
        return list(dict.fromkeys(moved_on.get(job_id, (job_id, None)) for job_id in made))


def superseded(batches: Sequence[Batch]) -> QuerySet[Item, Any]:
    """The ids of jobs whose place has had a later one."""
    made = Item.objects.filter(batch__in=batches).annotate(made=F("jobs"))
    return made.filter(made__lt=F("job")).values("made")


@transaction.atomic
def items_of(batch: Batch, job_ids: Collection[int]) -> dict[int, Item]:
    """By job, the items whose latest job is one of these. In a batch with no sheet, a job gets one when it needs it."""
    wanted = set(job_ids)
    if not Sheet.objects.filter(batch=batch).exists():
        lone = [job for job in batch.jobs.filter(items=None).only("uuid", "batch") if job.pk in wanted]
        new = [Item(batch=batch, fingerprint=job.uuid.hex, take=1, job=job) for job in lone]
        Item.objects.bulk_create(new, ignore_conflicts=True)
        unlinked = Item.objects.filter(batch=batch, jobs=None).values_list("pk", "job")
        links = [Item.jobs.through(item_id=item_id, job_id=job_id) for item_id, job_id in unlinked]
        Item.jobs.through.objects.bulk_create(links, ignore_conflicts=True)
    return {item.job_id: item for item in Item.objects.filter(batch=batch) if item.job_id in wanted}
