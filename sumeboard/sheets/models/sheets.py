import uuid
from typing import Self

from django.db import models

from jobs.models import Asset, Batch
from jobs.models.base import ProjectRows
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, User
from sumeboard.sheets.models.items import Item


class Sheet(models.Model):
    """A batch that has a name within its project. The same name again is a new version of it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="sheets")
    name = models.CharField(max_length=200)
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="sheet")
    current = models.ForeignKey("Version", models.PROTECT, null=True, related_name="+", help_text="The last one run.")

    objects = ProjectRows["Sheet"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_sheet_per_name")]

    def __str__(self) -> str:
        return self.name


class Version(models.Model):
    """A table and the recipe that turns it into jobs. Until it is first run it is a draft, and has no sheet."""

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    sheet = models.ForeignKey(Sheet, models.PROTECT, null=True, blank=True, related_name="versions")
    number = models.PositiveIntegerField(null=True, blank=True)
    table = models.JSONField()
    recipe = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectRows["Version"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.name}, {f'version {self.number}' if self.number else 'draft'}"


class CellQuerySet(models.QuerySet["Cell"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(version__project__in=actor.projects())


class Cell(models.Model):
    """A place on a version's contact sheet: one row in one variant."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="cells")
    row = models.PositiveIntegerField(help_text="Its place among the rows, from 0.")
    column = models.PositiveIntegerField(help_text="Its variant's place, from 0.")
    row_name = models.TextField(help_text="What identifies the row, such as its SKU.")
    variant = models.TextField(help_text="The column's heading, such as “4:5 · take 2”.")
    words = models.JSONField(default=dict, help_text="The row's values, and ratio, model and take, for file names.")
    source = models.ForeignKey(Asset, models.PROTECT, null=True, blank=True, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="cells", help_text="Once run.")

    objects = CellQuerySet.as_manager()

    class Meta:
        ordering = ["row", "column"]
        constraints = [models.UniqueConstraint(fields=["version", "row", "column"], name="one_cell_per_place")]

    def __str__(self) -> str:
        return f"{self.row_name}, {self.variant}"
