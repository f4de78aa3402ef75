from django.db import models

from jobs.models import Asset
from jobs.models.base import ProjectRows
from sumeboard.accounts.models import Project

LONGEST_NAME = 100


class Collection(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="collections")
    name = models.CharField(max_length=LONGEST_NAME)
    assets = models.ManyToManyField(Asset, blank=True, related_name="collections")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectRows["Collection"].as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_collection_per_name")]

    def __str__(self) -> str:
        return self.name
