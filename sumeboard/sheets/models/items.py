from django.db import models
from django.db.models import Exists, OuterRef

from jobs.models import Asset, Batch, Job, Status


class Item(models.Model):
    """One thing that a batch has asked for. Its constraint is what keeps a row from being paid for twice."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="items")
    fingerprint = models.CharField(max_length=64, db_index=True, help_text="Its model and final input, as first asked.")
    take = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.PROTECT, related_name="+", help_text="Its latest job.")
    jobs = models.ManyToManyField(Job, related_name="items", help_text="Every job made for it.")
    retouched = models.ForeignKey(
        Asset,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="An upload that stands for its result.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "fingerprint", "take"], name="each_item_once")]

    def __str__(self) -> str:
        return f"{self.fingerprint[:8]}, take {self.take}"


class Alias(models.Model):
    """A redo's changed request. Its item stands for that too, so a version that asks for it pays nothing."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="aliases")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    fingerprint = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.fingerprint[:8]


def has_result() -> Exists:
    """Whether any of an item's jobs has completed."""
    # With a join, SQLite would go through every completed job for each item.
    completed = Job.objects.filter(pk=OuterRef("job"), status=Status.COMPLETED)
    return Exists(Item.jobs.through.objects.filter(Exists(completed), item=OuterRef("pk")))
