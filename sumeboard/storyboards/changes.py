"""Tells when a scene has changed without building its panel, since every open page asks every few seconds."""

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from sumeboard.review.models import Decision, Remark
from sumeboard.storyboards.models import Choice, Scene, Take

JOB = [f"item__jobs__{name}" for name in ("pk", "version", "project", "outputs_known")]
FILE = [
    f"{file}__{name}"
    for file in ("upload", "item__jobs__assets")
    for name in ("project", "file", "thumbnail", "trashed_at", "purged_at")
]


def facts_of(scenes: QuerySet[Scene]) -> dict[int, list[object]]:
    """By scene, in order. Read them before the panels, so that a change in between is drawn again and not missed."""
    words = scenes.values_list("pk", "number", "caption", "prompt", "motion", "seconds")
    facts: dict[int, list[object]] = {row[0]: [row] for row in words}
    choices = Choice.objects.filter(scene__in=facts).order_by("pk").values_list("scene", "asset", "after")
    files = Take.objects.filter(scene__in=facts).annotate(asset=Coalesce("upload", "item__jobs__assets"))
    said = [
        Subquery(model.objects.filter(asset=OuterRef("asset")).order_by("-pk").values("pk")[:1])
        for model in (Decision, Remark)
    ]
    for row in [*choices, *files.order_by("item__jobs", "asset").values_list("scene", "asset", *JOB, *FILE, *said)]:
        facts[row[0]].append(row)
    return facts
