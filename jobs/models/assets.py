from __future__ import annotations

import mimetypes
import uuid
from pathlib import PurePath
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

from jobs.models.base import M, ProjectRows
from jobs.models.catalogue import CatalogueModel
from jobs.models.jobs import UNFINISHED, Job
from jobs.models.narrowing import BLOCK
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, User

# One or two broken downloads are ordinary, and not worth anyone's attention.
FAILURES_WORTH_SHOWING = 3
HANDLE_PREFIX = "asset:"
DECIDED = Q(verdict="picked") | Q(verdict="rejected")
IN_TRASH = Q(trashed_at__isnull=False, purged_at=None)
# With these in an index, the library passes over an item without reading its row.
FILTERED_BY = ("created_at", "content_type", "role", "trashed_at")

# Python's own table lacks these.
mimetypes.add_type("image/webp", ".webp")
mimetypes.add_type("audio/flac", ".flac")
mimetypes.add_type("audio/mp4", ".m4a")
mimetypes.add_type("audio/ogg", ".ogg")
mimetypes.add_type("audio/wav", ".wav")
mimetypes.add_type("audio/webm", ".weba")
mimetypes.add_type("video/x-matroska", ".mkv")


def of_media(kind: str) -> Q:
    """Content types that begin with `kind`. It is a range, because SQLite matches no partial index to LIKE."""
    return Q(content_type__gte=kind, content_type__lt=kind[:-1] + chr(ord(kind[-1]) + 1))


class AssetQuerySet(ProjectRows["Asset"]):
    def outputs(self) -> Self:
        return self.filter(role=Asset.Role.OUTPUT)

    def in_library(self) -> Self:
        return self.exclude(role=Asset.Role.POSTER).filter(trashed_at=None)

    def in_trash(self) -> Self:
        return self.filter(IN_TRASH)

    def needed_by_a_job(self) -> Self:
        return self.filter(uses__job__status__in=UNFINISHED)

    def uncopied(self) -> Self:
        return self.filter(copy_due_at__isnull=False)

    def due(self) -> Self:
        return self.filter(copy_due_at__lte=timezone.now())

    def failing(self) -> Self:
        return self.uncopied().filter(copy_failures__gte=FAILURES_WORTH_SHOWING)

    def short_of_space(self) -> Self:
        return self.uncopied().filter(awaits_space=True)


class AssetRows(models.QuerySet[M]):
    """Rows about a file, which whoever may see that file may see."""

    def visible_to(self, actor: Actor) -> Self:
        # With a join, SQLite would go through every file to find the few that have such rows.
        return self.filter(models.Exists(Asset.objects.visible_to(actor).filter(pk=models.OuterRef("asset"))))


class Asset(models.Model):
    """A file that a job made or a person uploaded. A result shows from Sume's link until we have our own copy."""

    class Role(models.TextChoices):
        OUTPUT = "output"
        POSTER = "poster"
        UPLOAD = "upload"

    class Verdict(models.TextChoices):
        PICKED = "picked"
        REJECTED = "rejected"

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="assets", db_index=False)
    job = models.ForeignKey(Job, models.PROTECT, null=True, blank=True, related_name="assets")
    user = models.ForeignKey(User, models.PROTECT, related_name="assets", db_index=False)
    # Its job's, so that an index can serve the library's filter.
    model = models.ForeignKey(
        CatalogueModel, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    role = models.CharField(max_length=10, choices=Role, default=Role.OUTPUT)
    position = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    name = models.CharField(max_length=255, blank=True, help_text="An upload's own file name.")
    version_of = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="versions")
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    trashed_at = models.DateTimeField(null=True, blank=True)
    purged_at = models.DateTimeField(null=True, blank=True, help_text="Its files are gone; the row keeps the history.")

    artifact_id = models.CharField(max_length=200, blank=True)
    source_url = models.TextField(blank=True)
    content_type = models.CharField(max_length=100)
    # Sume's word until the file is copied, then the copy's own.
    size = models.PositiveBigIntegerField(null=True, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)

    file = models.FileField(max_length=200, blank=True)
    thumbnail = models.FileField(max_length=200, blank=True)
    width = models.PositiveIntegerField(null=True, blank=True)
    height = models.PositiveIntegerField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)

    copy_due_at = models.DateTimeField(null=True, blank=True)
    copy_failures = models.PositiveIntegerField(default=0)
    copy_error = models.TextField(blank=True)
    awaits_space = models.BooleanField(default=False)
    mismatch_sha256 = models.CharField(max_length=64, blank=True, help_text="Of the last download that mismatched.")
    mismatches = models.PositiveSmallIntegerField(default=0)
    flagged = models.BooleanField(default=False, help_text="Kept although it does not match what Sume stated.")

    objects = AssetQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name = "file"
        indexes = [
            models.Index(fields=["copy_due_at"], name="asset_due", condition=Q(copy_due_at__isnull=False)),
            models.Index(fields=["project", "sha256"], name="asset_upload_twin", condition=Q(role="upload")),
            models.Index(fields=["project", "id", "user", *FILTERED_BY], name="asset_library"),
            # For the filters that few items pass.
            models.Index(BLOCK, "created_at", name="asset_dates"),
            models.Index(
                fields=["project", "id", "user", *FILTERED_BY], name="asset_audio", condition=of_media("audio")
            ),
            models.Index(
                fields=["project", "id", "user", *FILTERED_BY], name="asset_video", condition=of_media("video")
            ),
            models.Index(fields=["user", "project", "id", *FILTERED_BY], name="asset_by_person"),
            models.Index(fields=["model", "project", "id"], name="asset_by_model"),
            models.Index(fields=["project", "id"], name="asset_flagged", condition=Q(flagged=True)),
            models.Index(fields=["project", "id"], name="asset_trashed", condition=IN_TRASH),
            models.Index(fields=["project", "id"], name="asset_purged", condition=Q(purged_at__isnull=False)),
            models.Index(fields=["project", "id"], name="asset_uploaded", condition=Q(role="upload")),
            # Partial, or SQLite would prefer it to `asset_library` and then have to sort.
            models.Index(fields=["project", "verdict", "id"], name="asset_verdicts", condition=DECIDED),
            models.Index(fields=["job", "verdict"], name="asset_picks", condition=Q(verdict="picked")),
        ]
        constraints = [
            models.UniqueConstraint(fields=["job", "artifact_id"], name="one_asset_per_artifact"),
            models.CheckConstraint(name="copied_or_due", condition=~Q(file="", copy_due_at=None, purged_at=None)),
            models.CheckConstraint(
                name="made_or_uploaded",
                condition=Q(role="upload", job=None) | (~Q(role="upload") & Q(job__isnull=False)),
            ),
        ]

    def __str__(self) -> str:
        return str(self.uuid)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and self.job:
            self.model_id = self.job.model_id
        super().save(*args, **kwargs)

    @property
    def archived(self) -> bool:
        return bool(self.file)

    @property
    def copy_is_failing(self) -> bool:
        return self.copy_due_at is not None and self.copy_failures >= FAILURES_WORTH_SHOWING

    @property
    def handle(self) -> str:
        """Stands for this file in a job's input, where Sume wants a URL."""
        return f"{HANDLE_PREFIX}{self.uuid}"

    @property
    def is_video(self) -> bool:
        return self.content_type.startswith("video/")

    @property
    def is_image(self) -> bool:
        return self.content_type.startswith("image/")

    @property
    def extension(self) -> str:
        return mimetypes.guess_extension(self.content_type) or ".bin"

    @property
    def download_name(self) -> str:
        if not self.job:
            return (slugify(PurePath(self.name).stem, allow_unicode=True)[:60] or "upload") + self.extension
        words = slugify(self.job.prompt, allow_unicode=True)[:50].strip("-") or slugify(self.job.model_id)
        return f"{words}-{self.job.uuid.hex[:6]}-{self.position + 1}{self.extension}"
