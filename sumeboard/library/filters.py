"""Which part of the library a URL means. The grid, the viewer, ZIPs and the API all read it here."""

from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from jobs.models import Asset, Job, Status
from jobs.models.assets import AssetQuerySet, of_media
from jobs.models.jobs import UNFINISHED, JobQuerySet
from jobs.models.narrowing import ids_around, made_by, made_on
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.switcher import current_project
from sumeboard.library import search
from sumeboard.web.forms import RowId, cleaned

ALL_PROJECTS = "all"
LONGEST_QUERY = 500
CALENDAR = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(2999, 12, 31))]


class Kind(models.TextChoices):
    IMAGE = "image", "Images"
    VIDEO = "video", "Video"
    AUDIO = "audio", "Audio"
    UPLOAD = "upload", "Uploads"


class Verdict(models.TextChoices):
    PICKED = Asset.Verdict.PICKED.value
    REJECTED = Asset.Verdict.REJECTED.value
    UNDECIDED = "undecided"


class FileStatus(models.TextChoices):
    STORED = "stored"
    COPYING = "copying", "Not copied yet"
    TRASHED = "trashed", "In the trash"


class JobStatus(models.TextChoices):
    """Work that has no file to show."""

    UNFINISHED = "unfinished", "In progress"
    FAILED = Status.FAILED.value
    CANCELED = Status.CANCELED.value


class Filters(forms.Form):
    """`Filters(request.GET)`. Reading from one that is not valid raises `Invalid`."""

    q = forms.CharField(required=False, max_length=LONGEST_QUERY)
    project = forms.RegexField(rf"^({ALL_PROJECTS}|[1-9][0-9]{{0,17}})\Z", required=False)
    person = forms.CharField(required=False, max_length=150)
    model = forms.CharField(required=False, max_length=200)
    kind = forms.ChoiceField(required=False, choices=Kind.choices)
    status = forms.ChoiceField(required=False, choices=[*FileStatus.choices, *JobStatus.choices])
    verdict = forms.ChoiceField(required=False, choices=Verdict.choices)
    since = forms.DateField(required=False, validators=CALENDAR)
    until = forms.DateField(required=False, validators=CALENDAR)
    collection = RowId(required=False)

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in cleaned(self).items() if value}

    @property
    def shows_jobs(self) -> bool:
        return self.chosen.get("status") in JobStatus.values

    @property
    def shows_trash(self) -> bool:
        return self.chosen.get("status") == FileStatus.TRASHED

    def project_id(self, actor: Actor) -> int | None:
        """None means all. Unless one is named, it is the collection's, or else the switcher's."""
        if named := self.chosen.get("project"):
            return None if named == ALL_PROJECTS else int(named)
        collection = self.chosen.get("collection")
        project = actor.projects().filter(collections=collection).first() if collection else current_project(actor)
        return project.pk if project else None

    def pinned(self, actor: Actor) -> "Filters":
        """With the project spelt out, so that links mean the same to a colleague, and after switching it elsewhere."""
        return Filters(self.chosen | {"project": self.project_id(actor) or ALL_PROJECTS})

    def assets(self, actor: Actor) -> AssetQuerySet:
        """Newest first, by primary key."""
        chosen = self.chosen
        assets = Asset.objects.visible_to(actor).filter(self._who_and_when(actor, Asset)).order_by("-pk")
        if self.shows_jobs:
            return assets.none()
        assets = assets.in_trash() if self.shows_trash else assets.in_library()
        # These two are subqueries, or SQLite walks the whole project in place of the few items that they name.
        if collection := chosen.get("collection"):
            assets = assets.filter(pk__in=Asset.objects.filter(collections=collection))
        if chosen.get("status") == FileStatus.COPYING:
            assets = assets.filter(pk__in=Asset.objects.uncopied())
        elif chosen.get("status") == FileStatus.STORED:
            assets = assets.exclude(file="")
        if kind := chosen.get("kind"):
            assets = assets.filter(Q(role=Asset.Role.UPLOAD) if kind == Kind.UPLOAD else of_media(kind))
        if verdict := chosen.get("verdict"):
            assets = assets.filter(verdict="" if verdict == Verdict.UNDECIDED else verdict)
        assets = assets.filter(self._lookups(model="model"))
        return search.matching(assets, chosen["q"]) if "q" in chosen else assets

    def jobs(self, actor: Actor) -> JobQuerySet:
        """What a `JobStatus` shows in place of files, newest first."""
        chosen = self.chosen
        statuses = UNFINISHED if chosen["status"] == JobStatus.UNFINISHED else [chosen["status"]]
        jobs = Job.objects.visible_to(actor).filter(self._who_and_when(actor), status__in=statuses).order_by("-pk")
        if "collection" in chosen or chosen.get("verdict") in Asset.Verdict.values:
            return jobs.none()
        # The search index is of files. These jobs are few, and their status has an index.
        words = [Q(prompt__icontains=word) for word in chosen.get("q", "").split()]
        return jobs.filter(self._lookups(model="model", kind="kind"), *words)

    def _who_and_when(self, actor: Actor, model: type[Job | Asset] = Job) -> Q:
        days = self.chosen.get("since"), self.chosen.get("until")
        condition = made_by(self.chosen.get("person")) & made_on(*days) & ids_around(model, *days)
        if (project_id := self.project_id(actor)) is not None:
            condition &= Q(project=project_id)
        return condition

    def _lookups(self, **lookups: str) -> Q:
        return Q(**{lookups[name]: value for name, value in self.chosen.items() if name in lookups})
