"""One page of a project's work, newest first. A press of Generate is one entry, and so is a batch."""

import zlib
from collections.abc import Sequence
from itertools import accumulate, groupby

from django.db.models import Q
from django.http import HttpRequest
from django.template.loader import render_to_string

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.studio import batches, rows
from sumeboard.studio.cards import cards
from sumeboard.studio.groups import Group
from sumeboard.web.live import Region
from sumeboard.web.paging import whole_number

# In jobs. A page ends with the entry that fills it.
PAGE_SIZE = {"grid": 24, "list": 50}
WHOSE = ("mine", "all")


class Board:
    """Entries are keyed and ordered by their first submission."""

    def __init__(self, request: HttpRequest, project: Project, *, view: str, whose: str) -> None:
        self.request, self.project, self.actor = request, project, Actor.of(request)
        self.view = view if view in PAGE_SIZE else "grid"
        self.whose = whose if whose in WHOSE else "mine"
        self.start = whole_number(request.GET.get("start", ""))
        # `board.js` holds the newest page still while someone is looking at it.
        self.hold = None if self.start else whole_number(request.GET.get("hold", ""))

        self.scope = Q(project=project) & (Q(user=self.actor.user) if self.whose == "mine" else Q())
        self.jobs = Job.objects.filter(self.scope, batch=None)
        size, first = PAGE_SIZE[self.view], self.start or self.hold
        jobs = self.jobs.filter(submission__lte=first) if first else self.jobs
        latest = jobs.order_by("-submission_id").values("submission").distinct()[: size + 1]
        glances = rows.glance_at(self.jobs.filter(submission__in=latest).order_by("submission_id", "pk"))
        self.groups = {key: list(group) for key, group in groupby(glances, lambda job: job.submission)}
        self.batches = batches.glance_at(self.scope, first, size + 1)

        keys = sorted([*self.groups, *self.batches], reverse=True)
        jobs_before = accumulate((len(self.groups.get(key, ())) or 1 for key in keys), initial=0)
        self.keys = [key for key, before in zip(keys, jobs_before, strict=False) if before < size]
        self.older = next(iter(keys[len(self.keys) :]), None)
        self.glances = [job for key in self.keys for job in self.groups.get(key, ())]

    @property
    def has_moving_batch(self) -> bool:
        return any(self.batches[key].is_moving for key in self.keys if key in self.batches)

    def regions(self) -> list[Region]:
        of_jobs = rows.versions(self.glances)
        versions = {
            str(key): _version_of(self.batches.get(key) or [(job.pk, of_jobs[job.pk]) for job in self.groups[key]])
            for key in self.keys
        }
        return [
            _part("newer", newer=self._has_newer()),
            Region("jobs", versions, self._render),
            _part("pager", start=self.start, older=self.older),
        ]

    def _has_newer(self) -> bool:
        if self.hold is None:
            return False
        newest_batch = max(batches.glance_at(self.scope, None, 1), default=0)
        return newest_batch > self.hold or self.jobs.filter(submission__gt=self.hold).exists()

    def _render(self, wanted: Sequence[str]) -> dict[str, str]:
        keys = [int(key) for key in wanted]
        # By key, so that a job which was moved meanwhile is still drawn.
        jobs = Job.objects.filter(pk__in=[job.pk for key in keys for job in self.groups.get(key, ())])
        drawn = cards(self.actor, jobs.order_by("submission_id", "pk"))
        html: dict[str, str] = {}
        for key, group in groupby(drawn, lambda card: card.job.submission_id):
            context = {"group": Group(list(group)), "card_template": f"studio/job/in_{self.view}.html"}
            html[str(key)] = render_to_string("studio/board/group.html", context, self.request)
        for key, card in batches.cards({key: self.batches[key] for key in keys if key in self.batches}).items():
            html[str(key)] = render_to_string("studio/board/batch.html", {"card": card}, self.request)
        return html


def _part(name: str, **context: object) -> Region:
    return Region.of_one(name, context, lambda: render_to_string(f"studio/{name}.html", context))


def _version_of(facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()):x}"
