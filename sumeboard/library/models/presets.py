from typing import Self

from django.db import models
from django.db.models import Q

from jobs.models import CatalogueModel
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role, User

LONGEST_NAME = 100
LONGEST_STYLE = 5_000


class PresetQuerySet(models.QuerySet["Preset"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(Q(project=None, user=actor.user) | Q(project__in=actor.projects()))

    def usable_in(self, project: Project) -> Self:
        return self.filter(Q(project=None) | Q(project=project))

    def controlled_by(self, actor: Actor) -> Self:
        """A person's own, and all in the projects that they manage."""
        own = Q(user=actor.user) & (Q(project=None) | Q(project__in=actor.projects(Role.CREATOR)))
        return self.none() if actor.read_only else self.filter(own | Q(project__in=actor.projects(Role.MANAGER)))


class Preset(models.Model):
    """Settings to start from. It belongs to its project, or with none to the person who saved it."""

    name = models.CharField(max_length=LONGEST_NAME)
    user = models.ForeignKey(User, models.PROTECT, related_name="presets")
    project = models.ForeignKey(Project, models.PROTECT, null=True, blank=True, related_name="presets")
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="presets")
    input = models.JSONField(default=dict, blank=True, help_text="Options and references, in Sume's own fields.")
    style = models.TextField(blank=True, help_text="Added to the prompt.")

    objects = PresetQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
