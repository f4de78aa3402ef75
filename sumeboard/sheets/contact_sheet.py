"""One page of a batch's rows, and the figures above them, as live regions."""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from django import forms
from django.db import models
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.http import urlencode

from jobs import wording
from jobs.actions.batches import role_to_control
from jobs.models import Asset, Status, Workspace
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.sheets.actions.running import find_places
from sumeboard.sheets.places import Place
from sumeboard.sheets.progress import activity_of, causes_of_failure, progress_of
from sumeboard.web.forms import RowId, cleaned
from sumeboard.web.live import Region

CELLS_PER_PAGE = 90
MOST_ROWS = 60


class Show(models.TextChoices):
    ALL = "", "All"
    UNDECIDED = "undecided"
    REJECTED = "rejected"
    FAILED = "failed"
    UNPICKED = "unpicked", "No pick"


class Viewing(forms.Form):
    version = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)
    show = forms.ChoiceField(required=False, choices=Show.choices)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        # The name that `selection.js` knows as paging, and so keeps a selection across.
        self.fields["from"] = RowId(required=False)


@dataclass(frozen=True)
class Shown:
    """A place, and what to say where it has no take."""

    place: Place
    state: str
    explanation: str

    @property
    def facts(self) -> object:
        takes = [(take.pk, take.verdict, take.file.name, take.thumbnail.name) for take in self.place.takes]
        return self.place.job and self.place.job.pk, self.state, self.explanation, takes


class ContactSheet:
    def __init__(self, request: HttpRequest, batch_id: UUID) -> None:
        chosen = cleaned(Viewing(request))
        self.request, self.actor = request, Actor.of(request)
        self.places = find_places(self.actor, batch_id, chosen["version"])
        self.batch, self.version = self.places.batch, self.places.version
        self.show, self.start = Show(chosen["show"]), chosen["from"] or 0
        self.is_current = not (self.version and self.version.is_superseded)
        self.may_cull = self.actor.has(Role.CREATOR, self.batch.project_id)
        self.may_run = self.actor.billable_projects().filter(pk=self.batch.project_id).exists()

    @cached_property
    def regions(self) -> dict[str, Region]:
        return {region.name: region for region in (self._summary(), self._rows(), self._pager())}

    @cached_property
    def is_busy(self) -> bool:
        jobs = self.batch.jobs.unfinished().exclude(status=Status.HELD)
        moving = jobs.exclude(status=Status.WAITING) if self.batch.paused_at else jobs
        return moving.exists() or any(take.copy_due_at for row in self._page for one in row for take in one.place.takes)

    @property
    def query(self) -> str:
        """Of this view's first page."""
        chosen = {"version": None if self.is_current else self.version and self.version.number, "show": self.show.value}
        return urlencode({name: value for name, value in chosen.items() if value})

    @cached_property
    def _matching(self) -> list[int]:
        places = self.places
        match self.show:
            case Show.UNDECIDED:
                return places.rows(places.with_take(""))
            case Show.REJECTED:
                return places.rows(places.rejected())
            case Show.FAILED:
                return places.rows(places.failed())
            case Show.UNPICKED:
                return sorted(set(places.rows()) - set(places.rows(places.with_take(Asset.Verdict.PICKED))))
        return places.rows()

    @cached_property
    def _span(self) -> range:
        """Which of the matching rows are on this page."""
        first = bisect_left(self._matching, self.start)
        return range(first, first + min(self.places.rows_holding(CELLS_PER_PAGE), MOST_ROWS))

    @cached_property
    def _page(self) -> list[list[Shown]]:
        workspace = Workspace.load()
        places = self.places.in_rows(self._matching[self._span.start : self._span.stop])
        return [[_shown(place, workspace) for place in row] for _, row in groupby(places, attrgetter("row"))]

    def _rows(self) -> Region:
        rows = {str(row[0].place.row): row for row in self._page}

        def draw(row: Sequence[Shown]) -> str:
            by_column = {one.place.column: one for one in row}
            cells = [by_column.get(column) for column in range(len(self.places.variants))]
            return render_to_string("sheets/running/row.html", {"sheet": self, "first": row[0].place, "cells": cells})

        versions = {
            key: _digest(self.version and self.version.pk, [one.facts for one in row]) for key, row in rows.items()
        }
        return Region("rows", versions, lambda keys: {key: draw(rows[key]) for key in keys})

    def _pager(self) -> Region:
        rows, span = self._matching, self._span
        facts = {
            "first": span.start + 1,
            "last": min(span.stop, len(rows)),
            "count": len(rows),
            "previous": rows[max(span.start - len(span), 0)] if span.start else None,
            "next": rows[span.stop] if span.stop < len(rows) else None,
            "query": self.query,
        }
        return Region.of_one("pager", facts, lambda: render_to_string("sheets/running/pager.html", facts))

    def _summary(self) -> Region:
        verdicts = self.places.verdicts()

        def draw() -> str:
            context = {
                "sheet": self,
                "batch": self.batch,
                "progress": progress_of([self.batch], self.version)[self.batch.pk],
                "causes": causes_of_failure(self.places),
                "picked": verdicts[Asset.Verdict.PICKED],
                "rejected": verdicts[Asset.Verdict.REJECTED],
                "undecided": verdicts[""],
                "to_redo": self.places.rejected().count(),
                "price_rose": self.batch.jobs.held_for_price().exists(),
                "may_control": self.actor.has(role_to_control(self.actor, self.batch), self.batch.project_id),
            }
            return render_to_string("sheets/running/summary.html", context, self.request)

        return Region.of_one("summary", (activity_of([self.batch])[self.batch.pk], sorted(verdicts.items())), draw)


def _shown(place: Place, workspace: Workspace) -> Shown:
    if not place.job:
        return Shown(place, "Moved" if place.is_moved else "Not run", "")
    if not place.takes and (place.retouched or place.job.outputs):
        return Shown(place, "In the trash", "")
    return Shown(place, wording.state(place.job), wording.explanation(place.job, workspace))


def _digest(*facts: object) -> str:
    return hashlib.blake2s(repr(facts).encode(), digest_size=5).hexdigest()
