"""What a scene asks of a model, and which models can do it."""

from typing import Any

from jobs.actions.catalogue import offered_models
from jobs.models import CatalogueModel, Job
from jobs.sume.catalog import Field, ModelSpec
from sumeboard.storyboards.models import Kind, Storyboard, Take
from sumeboard.storyboards.panels import Panel

# The choices that change a price. Everything else comes from the board and the scene.
SETTINGS = ("resolution", "quality", "generate_audio")


def models_for(board: Storyboard, kind: Kind) -> list[CatalogueModel]:
    """The team's defaults first."""
    suited = [model for model in offered_models() if suits(model.spec, board, kind)]
    return sorted(suited, key=lambda model: not model.pinned)


def suits(spec: ModelSpec, board: Storyboard, kind: Kind) -> bool:
    if kind == Kind.CLIP:
        router, given = "video", {"prompt", "image_url", "duration"}
    else:
        router, given = "image", {"prompt", "image_urls"} if board.references else {"prompt"}
    return (
        spec.router == router
        and given <= {field.name for field in spec.fields}
        and {field.name for field in spec.fields if field.required} <= given | {"aspect_ratio", *SETTINGS}
        and not (spec.sources and given.isdisjoint(spec.sources))
    )


def settings_of(spec: ModelSpec) -> list[Field]:
    return [field for field in spec.fields if field.name in SETTINGS]


def last_job(board: Storyboard, kind: Kind) -> Job | None:
    """Its model and settings are offered again, so that the scenes match."""
    takes = Take.objects.filter(scene__board=board, kind=kind, item__job__project=board.project_id)
    take = takes.select_related("item__job").last()
    return take.item.job if take and take.item else None


def takes_ratio(spec: ModelSpec) -> bool:
    return any(field.name == "aspect_ratio" for field in spec.fields)


def input_for(board: Storyboard, panel: Panel, kind: Kind, spec: ModelSpec) -> dict[str, Any]:
    words = (panel.scene.motion or panel.scene.prompt) if kind == Kind.CLIP else panel.scene.prompt
    input: dict[str, Any] = {"prompt": "\n\n".join(filter(None, [words, board.style]))}
    if takes_ratio(spec):
        input["aspect_ratio"] = board.ratio
    if kind == Kind.CLIP and panel.still:
        input |= {"image_url": panel.still.asset.handle, "duration": panel.scene.seconds}
    elif board.references:
        input["image_urls"] = board.references
    return input
