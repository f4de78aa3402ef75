from __future__ import annotations

import mimetypes
import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

from jobs.models.base import ProjectRows
from jobs.models.jobs import Job
from sumeboard.accounts.models import Project

# One or two broken downloads are ordinary, and not worth anyone's attention.
FAILURES_WORTH_SHOWING = 3

mimetypes.add_type("image/webp", ".webp")


class AssetQuerySet(ProjectRows["Asset"]):
    def outputs(self) -> Self:
        return self.filter(role=Asset.Role.OUTPUT)

    def uncopied(self) -> Self:
        return self.filter(copy_due_at__isnull=False)

    def due(self) -> Self:
        return self.filter(copy_due_at__lte=timezone.now())

    def failing(self) -> Self:
        return self.uncopied().filter(copy_failures__gte=FAILURES_WORTH_SHOWING)

    def short_of_space(self) -> Self:
        return self.uncopied().filter(awaits_space=True)


class Asset(models.Model):
    """A file that a job made. It shows from Sume's link at once, and from our own copy as soon as there is one."""

    class Role(models.TextChoices):
        OUTPUT = "output"
        POSTER = "poster"

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="assets")
    job = models.ForeignKey(Job, models.PROTECT, related_name="assets")
    role = models.CharField(max_length=10, choices=Role, default=Role.OUTPUT)
    position = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    artifact_id = models.CharField(max_length=200)
    source_url = models.TextField()
    content_type = models.CharField(max_length=100)
    # Sume's word until the file is copied, then the copy's own.
    size = models.PositiveBigIntegerField(null=True, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)

    file = models.FileField(max_length=200, blank=True)
    thumbnail = models.FileField(max_length=200, blank=True)
    width = models.PositiveIntegerField(null=True, blank=True)
    height = models.PositiveIntegerField(null=True, blank=True)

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
        indexes = [models.Index(fields=["copy_due_at"], name="asset_due", condition=Q(copy_due_at__isnull=False))]
        constraints = [
            models.UniqueConstraint(fields=["job", "artifact_id"], name="one_asset_per_artifact"),
            models.CheckConstraint(name="copied_or_due", condition=~Q(file="", copy_due_at=None)),
        ]

    def __str__(self) -> str:
        return str(self.uuid)

    @property
    def archived(self) -> bool:
        return bool(self.file)

    @property
    def copy_is_failing(self) -> bool:
        return self.copy_due_at is not None and self.copy_failures >= FAILURES_WORTH_SHOWING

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
        words = slugify(self.job.prompt, allow_unicode=True)[:50].strip("-") or slugify(self.job.model_id)
        return f"{words}-{self.job.uuid.hex[:6]}-{self.position + 1}{self.extension}"
