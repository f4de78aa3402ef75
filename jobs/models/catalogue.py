from functools import cached_property
from typing import Self

from django.db import models

from jobs.sume.catalog import ModelSpec, describe


class CatalogueQuerySet(models.QuerySet["CatalogueModel"]):
    def offered(self) -> Self:
        return self.filter(enabled=True, listed=True).exclude(router="")


class CatalogueModel(models.Model):
    """Our copy of a row of Sume's catalogue. It outlives the row, because jobs point to it."""

    id = models.CharField(primary_key=True, max_length=200)
    name = models.CharField(max_length=200)
    router = models.CharField(max_length=10, blank=True, help_text="Image or video; empty if neither serves it.")
    row = models.JSONField()
    listed = models.BooleanField("listed by Sume", default=True)
    enabled = models.BooleanField(default=True, help_text="Switch off to stop offering this model.")
    pinned = models.BooleanField(default=False, help_text="One of the team's defaults.")

    objects = CatalogueQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name = "model"

    def __str__(self) -> str:
        return self.name

    @cached_property
    def spec(self) -> ModelSpec:
        return describe(self.row)


class Quote(models.Model):
    """A price that Sume gave, kept because asking shares a rate limit with submits."""

    fingerprint = models.CharField(primary_key=True, max_length=64)
    micros = models.PositiveBigIntegerField()
    quoted_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.fingerprint
