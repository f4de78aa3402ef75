import uuid

from django.db import models

from jobs.models import Asset, Batch
from jobs.models.base import ProjectRows
from sumeboard.accounts.models import Project, User
from sumeboard.sheets.models.items import Item
from sumeboard.sheets.reading import Source
from sumeboard.sheets.recipe import Recipe

LONGEST_NAME = 200


class Sheet(models.Model):
    """A batch that has a name within its project. The same name again is a new version of it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="sheets")
    name = models.CharField(max_length=LONGEST_NAME)
    batch = models.OneToOneField(Batch, models.PROTECT, related_name="sheet")
    current = models.ForeignKey("Version", models.PROTECT, null=True, related_name="+", help_text="The last one run.")
    preselected = models.JSONField(
        default=dict, help_text="By model, as first run. A change in the catalogue must not make every row new."
    )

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
    name = models.CharField(max_length=LONGEST_NAME)
    sheet = models.ForeignKey(Sheet, models.PROTECT, null=True, blank=True, related_name="versions")
    number = models.PositiveIntegerField(null=True, blank=True)
    table = models.JSONField(help_text="All that its file or paste held.")
    recipe = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)

    objects = ProjectRows["Version"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sheet", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.name}, {f'version {self.number}' if self.number else 'draft'}"

    @property
    def is_draft(self) -> bool:
        return self.sheet_id is None

    @property
    def is_superseded(self) -> bool:
        return self.sheet is not None and self.sheet.current_id != self.pk

    def read_source(self) -> Source:
        return Source(**self.table)

    def read_recipe(self) -> Recipe:
        return Recipe.model_validate(self.recipe)

    def namesake(self) -> Sheet | None:
        """The batch that it is, or would become, a version of."""
        sheets = Sheet.objects.filter(project=self.project_id).select_related("batch")
        return (
            sheets.filter(name__iexact=self.name) if self.sheet_id is None else sheets.filter(pk=self.sheet_id)
        ).first()


class Cell(models.Model):
    """A place on a version's contact sheet: one row in one variant."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="cells")
    row = models.PositiveIntegerField(help_text="Its place among the rows, from 0.")
    column = models.PositiveIntegerField(help_text="Its variant's place, from 0.")
    row_name = models.TextField(help_text="What identifies the row, such as its SKU.")
    variant = models.TextField(help_text="The column's heading, such as “4:5 · take 2”.")
    words = models.JSONField(default=dict, help_text="Its ratio and take. A row's first also has the row's values.")
    source = models.ForeignKey(Asset, models.PROTECT, null=True, blank=True, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, null=True, blank=True, related_name="cells", help_text="Once run.")

    class Meta:
        ordering = ["row", "column"]
        constraints = [models.UniqueConstraint(fields=["version", "row", "column"], name="one_cell_per_place")]

    def __str__(self) -> str:
        return f"{self.row_name}, {self.variant}"
