import uuid

from django.db import models
from django.db.models import Q

from jobs.models.base import ProjectRows
from sumeboard.accounts.models import Project, User

UNREPORTED = Q(batch__isnull=False, is_reported=False)


class Batch(models.Model):
    """Bulk work, which gives way to single jobs and takes turns with other batches."""

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="batches")
    user = models.ForeignKey(User, models.PROTECT, related_name="batches")
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    paused_at = models.DateTimeField(null=True, blank=True, help_text="While set, none of its waiting jobs is sent.")

    objects = ProjectRows["Batch"].as_manager()

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name


class Submission(models.Model):
    """One press of Generate or one API call. Its unique key turns a repeat into the same jobs."""

    user = models.ForeignKey(User, models.PROTECT, related_name="submissions")
    key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    project = models.ForeignKey(Project, models.PROTECT, related_name="submissions")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="submissions")
    created_at = models.DateTimeField(auto_now_add=True)
    is_reported = models.BooleanField(default=False, help_text="Its batch's work has ended, and its person was told.")

    class Meta:
        indexes = [models.Index(fields=["batch"], name="submission_unreported", condition=UNREPORTED)]
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_submission_per_key")]

    def __str__(self) -> str:
        return self.key
