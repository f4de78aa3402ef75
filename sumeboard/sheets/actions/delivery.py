"""A ZIP of a batch's picks, named and sized as the client wants them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from django.utils import timezone

from jobs.models import Asset
from sumeboard.library.conversion import Format
from sumeboard.library.zips import Archive, Entry
from sumeboard.library.zips.entries import provenance
from sumeboard.library.zips.names import safe_name
from sumeboard.sheets import patterns
from sumeboard.sheets.places import Place, Places
from sumeboard.web.problems import Conflict, Invalid

LONGEST_PATTERN = 200
LONGEST_SIDE = 8192
SIZE = re.compile(r"([0-9]{1,5}) *[x×*] *([0-9]{1,5})", re.IGNORECASE)


@dataclass(frozen=True)
class Rendition:
    """Nothing given means the file as it is."""

    format: Format | None = None
    size: tuple[int, int] | None = None


@dataclass(frozen=True)
class Delivery:
    pattern: str
    by_ratio: Mapping[str, Rendition] = field(default_factory=dict)
    otherwise: Rendition = Rendition()


def read_size(text: str, *, field: str) -> tuple[int, int] | None:
    if not text.strip():
        return None
    if (size := SIZE.fullmatch(text.strip())) and all(0 < int(side) <= LONGEST_SIDE for side in size.groups()):
        return int(size[1]), int(size[2])
    raise Invalid({field: f"Give a width and a height of up to {LONGEST_SIDE} pixels, such as 1080x1350."})


def usual_pattern(ratios: Sequence[str]) -> str:
    return "{row}_{ratio}" if any(ratios) else "{row}"


def deliver(places: Places, delivery: Delivery) -> Archive:
    """`places` come from `find_places`: whoever may see a batch may download it."""
    if not 0 < len(delivery.pattern.strip()) <= LONGEST_PATTERN or delivery.pattern.count("/") > 1:
        raise Invalid({"pattern": f"Use up to {LONGEST_PATTERN} characters, with at most one / to name a folder."})
    if unknown := delivery.by_ratio.keys() - set(places.ratios()):
        raise Invalid({"ratios": f"This batch has nothing in {min(unknown)[:20]}."})
    if not places.with_take(Asset.Verdict.PICKED).exists():
        raise Conflict("Nothing is picked yet, so there is nothing to deliver.", code="no_picks")
    return Archive(f"{places.batch} {timezone.localdate()}", _entries(places, delivery))


def gaps(places: Places) -> list[str]:
    """A warning for each row that lacks a pick, in any of its ratios."""
    return [warning for row in _rows(places) if (warning := _gap(row))]


def _rows(places: Places) -> Iterator[list[Place]]:
    return (list(row) for _, row in groupby(places.in_rows(places.rows()), attrgetter("row")))


def _gap(row: Sequence[Place]) -> str:
    picked = {place.ratio for place in row if place.picks}
    lacking = dict.fromkeys(place.ratio or "its own ratio" for place in row if place.ratio not in picked)
    where = f" in {' or '.join(lacking)}" if picked else ""
    return f"Row {row[0].row_name} has no pick{where}." if lacking else ""


def _entries(places: Places, delivery: Delivery) -> Iterator[Entry]:
    for row in _rows(places):
        for place in row:
            yield from (_entry(place, pick, delivery) for pick in place.picks)
        if warning := _gap(row):
            yield _missing(row[0], warning)


def _entry(place: Place, pick: Asset, delivery: Delivery) -> Entry:
    # No file name may have a colon.
    words = patterns.words_of(place) | {"ratio": place.ratio.replace(":", "x")}
    folder, _, name = delivery.pattern.strip().rpartition("/")
    rendition = delivery.by_ratio.get(place.ratio, delivery.otherwise)
    if place.job and pick.job_id:
        # Already loaded, where `provenance` would ask for each.
        pick.project, pick.user = place.job.project, place.job.user
    return Entry.of(
        pick,
        name=patterns.fill(name, words, field="pattern", allow_empty=True) or place.row_name,
        folder=patterns.fill(folder, words, field="pattern", allow_empty=True),
        format=rendition.format,
        size=rendition.size,
        details={"row": place.row_name, "variant": place.variant, "ratio": place.ratio} | provenance(pick),
    )


def _missing(place: Place, warning: str) -> Entry:
    """Adds no file, only a line to the manifest and to the ZIP's list of problems."""
    return Entry(
        folder="",
        stem=safe_name(f"A pick for {place.row_name}"),
        extension="",
        created_at=timezone.localtime(),
        details={"row": place.row_name},
        stored_as="",
        sha256="",
        why_missing=warning,
        format=None,
        size=None,
    )
