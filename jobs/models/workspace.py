from __future__ import annotations

from django.db import models


class Workspace(models.Model):
    """What we know of our account at Sume. There is one row, which every process shares."""

    paused_at = models.DateTimeField(null=True, blank=True)
    pause_code = models.CharField(max_length=100, blank=True)

    send_after = models.DateTimeField(null=True, blank=True)
    send_delay_code = models.CharField(max_length=100, blank=True)
    read_after = models.DateTimeField(null=True, blank=True)
    sweep_after = models.DateTimeField(null=True, blank=True)
    hosted_wait_after = models.DateTimeField(null=True, blank=True)
    hosted_wait_refusal = models.TextField(blank=True)

    # Sume's smallest plan, until it has said otherwise.
    running_limit = models.PositiveIntegerField(default=2)
    accepted_limit = models.PositiveIntegerField(default=12)
    # Moving averages, which size the queue that we keep at Sume.
    submit_seconds = models.FloatField(default=3)
    render_seconds = models.FloatField(default=5)

    balance_micros = models.BigIntegerField(null=True, blank=True)
    month_usage_micros = models.BigIntegerField(null=True, blank=True)
    balance_read_at = models.DateTimeField(null=True, blank=True)
    balance_is_low = models.BooleanField(default=False)

    catalogue_read_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(pk=1), name="one_workspace")]
        verbose_name = verbose_name_plural = "Sume account"

    def __str__(self) -> str:
        return "Sume account"

    @classmethod
    def load(cls) -> Workspace:
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def row(cls) -> models.QuerySet[Workspace]:
        """For conditional updates."""
        return cls.objects.filter(pk=cls.load().pk)
