"""What was said through links. Rows are only ever added, so that they are the sign-off record."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from jobs.models import Asset
from jobs.models.assets import AssetRows
from sumeboard.accounts.models import User
from sumeboard.review.models.links import Link

LONGEST_NAME = 80
LONGEST_NOTE = 200


class DecisionQuerySet(AssetRows["Decision"]):
    def seen_through(self, link: Link) -> Self:
        """One link's guests learn nothing of another's."""
        return self.filter(Q(link=link) | Q(link=None, asset__project=link.project_id))


class Decision(models.Model):
    asset = models.ForeignKey(Asset, models.PROTECT, related_name="decisions")
    approved = models.BooleanField(help_text="Otherwise, changes were asked for.")
    name = models.CharField(max_length=LONGEST_NAME)
    at = models.DateTimeField(default=timezone.now)
    link = models.ForeignKey(Link, models.PROTECT, null=True, blank=True, related_name="decisions")
    recorded_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=LONGEST_NOTE, blank=True, help_text="How a recorded decision arrived.")

    objects = DecisionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="by_guest_or_recorded",
                condition=Q(link=None, recorded_by__isnull=False) | Q(link__isnull=False, recorded_by=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.verdict} by {self.name}"

    @property
    def verdict(self) -> str:
        return "Approved" if self.approved else "Changes requested"


class Remark(models.Model):
    """A guest's comment, or with `user` the team's reply. Unlike the library's comments, guests read these."""

    link = models.ForeignKey(Link, models.PROTECT, related_name="remarks")
    asset = models.ForeignKey(Asset, models.PROTECT, related_name="remarks")
    name = models.TextField()
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.TextField()
    seconds = models.FloatField(null=True, blank=True, help_text="Where the clip's playback stood.")
    at = models.DateTimeField(default=timezone.now)

    objects = AssetRows["Remark"].as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def timecode(self) -> str:
        if self.seconds is None:
            return ""
        minutes, tenths = divmod(int(self.seconds * 10), 600)
        return f"{minutes}:{tenths / 10:04.1f}"


class Finish(models.Model):
    """A guest's word that they have said all they have to say for now."""

    link = models.ForeignKey(Link, models.PROTECT, related_name="finishes")
    name = models.CharField(max_length=LONGEST_NAME)
    at = models.DateTimeField(default=timezone.now)
    up_to = models.CharField(max_length=50, default="", editable=False, help_text="Names what had been said by then.")

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "finishes"
        constraints = [models.UniqueConstraint(fields=["link", "up_to"], name="one_finish_until_more_is_said")]

    def __str__(self) -> str:
        return f"Finished by {self.name}"
