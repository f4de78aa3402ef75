"""One page of jobs, newest first."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.studio.rows import glance_at, jobs_region
from sumeboard.web.live import Region

PAGE_SIZE = {"grid": 24, "list": 50}


class Board:
    def __init__(self, request: HttpRequest, view: str) -> None:
        self.request = request
        self.view = view if view in PAGE_SIZE else "grid"
        self.start = _cursor(request.GET.get("from", ""))
        # `board.js` holds the newest page still while someone is looking at it.
        self.hold = None if self.start else _cursor(request.GET.get("hold", ""))

        self.visible = Job.objects.visible_to(Actor.of(request))
        first = self.start or self.hold
        jobs = self.visible.filter(pk__lte=first) if first else self.visible
        size = PAGE_SIZE[self.view]
        rows = glance_at(jobs.order_by("-pk")[: size + 1])
        self.glances = rows[:size]
        self.older = rows[size].pk if rows[size:] else None

    def regions(self) -> list[Region]:
        return [
            _part("newer", newer=self.hold is not None and self.visible.filter(pk__gt=self.hold).exists()),
            jobs_region(self.request, self.glances, f"studio/job/in_{self.view}.html"),
            _part("pager", start=self.start, older=self.older),
        ]


def _part(name: str, **context: object) -> Region:
    return Region.of_one(name, context, lambda: render_to_string(f"studio/{name}.html", context))


def _cursor(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 19 else None
