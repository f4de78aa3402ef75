import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from jobs.models import Asset, Batch
from jobs.models.base import ProjectRows
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, User
from sumeboard.sheets.models import Item

RATIOS = ("16:9", "9:16", "1:1", "4:5", "4:3", "3:4", "3:2", "2:3", "21:9")
MOST_SCENES = 100
LONGEST_PROMPT = 4_000
LONGEST_SCENE_SECONDS = 60


class Kind(models.TextChoices):
    STILL = "still"
    CLIP = "clip"


class Storyboard(models.Model):
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="storyboards")
    user = models.ForeignKey(User, models.PROTECT, related_name="storyboards")
    name = models.CharField(max_length=150)
    ratio = models.CharField(max_length=5, choices=[(ratio, ratio) for ratio in RATIOS], default=RATIOS[0])
    style = models.TextField(max_length=LONGEST_PROMPT, blank=True, help_text="Added to every scene’s prompt.")
    references = models.JSONField(
        default=list, blank=True, help_text="The handles of images that every still is given."
    )
    batch = models.OneToOneField(
        Batch, models.PROTECT, null=True, blank=True, related_name="storyboard", help_text="Holds all of its jobs."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectRows["Storyboard"].as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("storyboard", args=[self.uuid])


class SceneQuerySet(models.QuerySet["Scene"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.filter(board__project__in=actor.projects())


class Scene(models.Model):
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    board = models.ForeignKey(Storyboard, models.CASCADE, related_name="scenes")
    number = models.PositiveSmallIntegerField()
    caption = models.CharField(max_length=300, blank=True, help_text="The client sees this.")
    prompt = models.TextField(max_length=LONGEST_PROMPT, help_text="What the still shows.")
    motion = models.TextField(
        "motion prompt", max_length=LONGEST_PROMPT, blank=True, help_text="What moves. If empty, the prompt is used."
    )
    seconds = models.PositiveSmallIntegerField(default=5)

    objects = SceneQuerySet.as_manager()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Scene {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("scene", args=[self.board.uuid, self.uuid])


class Take(models.Model):
    """Ties a scene to an upload, or to an item of the board's batch and so to every job made for that item."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="takes")
    kind = models.CharField(max_length=5, choices=Kind)
    item = models.OneToOneField(Item, models.PROTECT, null=True, blank=True, related_name="+")
    upload = models.ForeignKey(Asset, models.PROTECT, null=True, blank=True, related_name="+")
    first_frame = models.ForeignKey(Asset, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="take_is_made_or_uploaded",
                condition=Q(item=None, upload__isnull=False, kind="still") | Q(item__isnull=False, upload=None),
            ),
            models.CheckConstraint(
                name="clips_have_a_first_frame",
                condition=Q(kind="still", first_frame=None) | Q(kind="clip", first_frame__isnull=False),
            ),
            models.UniqueConstraint(fields=["scene", "upload"], name="each_upload_once_a_scene"),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.scene}"


class Choice(models.Model):
    """The take that someone made current. It stays so until one that was asked for later arrives."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="choices")
    kind = models.CharField(max_length=5, choices=Kind)
    asset = models.ForeignKey(Asset, models.PROTECT, related_name="+")
    after = models.PositiveBigIntegerField(help_text="The scene's latest job of this kind at the time, or 0.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "kind"], name="one_choice_a_kind")]

    def __str__(self) -> str:
        return f"Chosen {self.kind} of {self.scene}"
