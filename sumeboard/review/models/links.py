import secrets
import uuid
from typing import Literal

from django.db import models
from django.urls import reverse
from django.utils import timezone

from jobs.models import Asset
from jobs.models.base import ProjectRows
from sumeboard.accounts.models import Project, User

LONGEST_TITLE = 200
SELECTION = "selection"
SWITCHES = {
    "shows_prompts": "prompts",
    "shows_costs": "costs",
    "shows_comments": "internal comments",
    "allows_downloads": "downloads",
}


def new_secret() -> str:
    return secrets.token_hex(16)


class LinkQuerySet(ProjectRows["Link"]):
    def revoke(self) -> int:
        return self.filter(revoked_at=None).update(revoked_at=timezone.now())


class Link(models.Model):
    """Shows one source to whoever has its address. The source is read at each visit, so the link follows it."""

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    secret = models.CharField(max_length=32, default=new_secret, unique=True, editable=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="review_links")
    user = models.ForeignKey(User, models.PROTECT, related_name="review_links", verbose_name="made by")
    title = models.CharField(max_length=LONGEST_TITLE)
    created_at = models.DateTimeField(auto_now_add=True)

    kind = models.CharField(max_length=30)
    source = models.PositiveBigIntegerField(null=True, blank=True, help_text="The id of a row of that kind.")

    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    passphrase_hash = models.CharField(max_length=200, blank=True, editable=False)
    shows_prompts = models.BooleanField(default=False)
    shows_costs = models.BooleanField(default=False)
    shows_comments = models.BooleanField("shows internal comments", default=False)
    allows_downloads = models.BooleanField(default=False)

    objects = LinkQuerySet.as_manager()

    class Meta:
        verbose_name = "review link"
        indexes = [models.Index(fields=["kind", "source"], name="link_by_source")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        """The team's page about it."""
        return reverse("link", args=[self.uuid])

    @property
    def state(self) -> Literal["open", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "open" if self.expires_at > timezone.now() else "expired"

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def extras(self) -> list[str]:
        """What it gives besides the results."""
        return [words for switch, words in SWITCHES.items() if getattr(self, switch)]

    @property
    def guest_path(self) -> str:
        return reverse("review", args=[self.secret])


class Selected(models.Model):
    """One item of a link whose source is a selection."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="selected")
    asset = models.ForeignKey(Asset, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.asset)
