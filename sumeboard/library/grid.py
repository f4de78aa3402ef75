"""One page of the library, newest first."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.http import urlencode

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.library.filters import Filters
from sumeboard.library.tiles import glance_at, tiles_region
from sumeboard.web.live import Region
from sumeboard.web.paging import whole_number

PAGE_SIZE = 60


class Grid:
    def __init__(self, actor: Actor, query: QueryDict) -> None:
        self.filters = filters = Filters(query).pinned(actor)
        self.query = urlencode(filters.chosen)
        self.start = whole_number(query.get("from", ""))
        # `library.js` holds the newest page still while someone is working on it.
        self.hold = None if self.start else whole_number(query.get("hold", ""))
        first = self.start or self.hold
        onward = {"pk__lte": first} if first else {}

        self.keys: QuerySet[Any, int]
        if filters.shows_jobs:
            jobs = filters.jobs(actor)
            versions = list(jobs.filter(**onward).values_list("pk", "version")[: PAGE_SIZE + 1])
            self.tiles = Region("tiles", {str(pk): str(version) for pk, version in versions[:PAGE_SIZE]}, _job_tiles)
            self.busy = False
            self.keys, found = jobs.values_list("pk", flat=True), [pk for pk, _ in versions]
        else:
            assets = filters.assets(actor)
            glances = glance_at(assets.filter(**onward)[: PAGE_SIZE + 1])
            self.tiles = tiles_region(glances[:PAGE_SIZE], self.query)
            self.busy = not all(glance.file for glance in glances)
            self.keys, found = assets.values_list("pk", flat=True), [glance.pk for glance in glances]
        self.older = found[PAGE_SIZE] if found[PAGE_SIZE:] else None

    def regions(self) -> list[Region]:
        has_arrivals = self.hold is not None and self.keys.filter(pk__gt=self.hold).exists()
        return [
            part("arrivals", any=has_arrivals, query=self.query),
            self.tiles,
            part("pager", start=self.start, newer=self._newer(), older=self.older, query=self.query),
        ]

    def _newer(self) -> int | None:
        """Where the page before this one starts, unless that is the newest."""
        before = list(self.keys.filter(pk__gt=self.start).reverse()[: PAGE_SIZE + 1]) if self.start else []
        return before[PAGE_SIZE - 1] if before[PAGE_SIZE:] else None


def part(name: str, **context: object) -> Region:
    return Region.of_one(name, context, lambda: render_to_string(f"library/grid/{name}.html", context))


def _job_tiles(keys: Sequence[str]) -> dict[str, str]:
    jobs = Job.objects.filter(pk__in=keys).for_display()
    return {str(job.pk): render_to_string("library/grid/job_tile.html", {"job": job}) for job in jobs}
