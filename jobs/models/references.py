from django.db import models
from django.db.models import Q

from jobs.models.assets import Asset
from jobs.models.jobs import Job


class Reference(models.Model):
    """A job was given one of our files."""

    job = models.ForeignKey(Job, models.PROTECT, related_name="references")
    asset = models.ForeignKey(Asset, models.PROTECT, related_name="uses")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "asset"], name="one_reference_per_file")]

    def __str__(self) -> str:
        return f"{self.asset} in {self.job}"


class Upload(models.Model):
    """Where Sume can read one of our files, so that Sumeboard needs no public address."""

    asset = models.OneToOneField(Asset, models.CASCADE, primary_key=True, related_name="upload")
    url = models.TextField(blank=True)
    sent_as = models.CharField(max_length=16, blank=True)
    uploaded_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], name="upload_due", condition=Q(due_at__isnull=False))]

    def __str__(self) -> str:
        return str(self.asset)
