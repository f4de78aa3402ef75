from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    """The django-q2 clusters. Files have their own, so that neither kind of work starves the other."""

    JOBS = "jobs"
    FILES = "files"


class Lease(models.Model):
    """Names the one slice that may take a queue's work."""

    queue = models.CharField(primary_key=True, max_length=10, choices=Queue)
    holder = models.UUIDField(null=True)
    expires_at = models.DateTimeField(default=timezone.now)
    summoned_at = models.DateTimeField(null=True, help_text="When a slice that has yet to start was enqueued.")

    def __str__(self) -> str:
        return self.queue


class Heartbeat(models.Model):
    """Written by a task, because a cluster can have every process alive and still run nothing."""

    queue = models.CharField(max_length=10, choices=Queue)
    name = models.CharField(max_length=200)
    beat_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "name"], name="one_heartbeat_per_cluster")]
        verbose_name = "worker cluster"

    def __str__(self) -> str:
        return f"{self.queue} on {self.name}"
