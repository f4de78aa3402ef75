"""Checks that our own files may serve as a job's inputs, before anything is charged."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from django.db.models import Q

from jobs import references
from jobs.models import Asset
from jobs.models.assets import HANDLE_PREFIX
from jobs.sume.catalog import Field, ModelSpec
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.web.problems import Invalid

IMAGE_TYPES = ("image/png", "image/jpeg", "image/webp")
LARGEST_IMAGE = 30_000_000


def prepare(actor: Actor, asset: Asset) -> None:
    """Start uploading a file to Sume, which is free. Sume prices video and audio by reading them."""
    actor.require(Role.CREATOR, asset.project_id)
    references.request_uploads([asset])


def handles_in(spec: ModelSpec, inputs: Mapping[str, Any]) -> list[tuple[Field, str]]:
    return [(field, value) for field, value in references.media_in(spec, inputs) if value.startswith(HANDLE_PREFIX)]


def find_referenced(actor: Actor, handle: str) -> Asset | None:
    """The file of a well-formed handle, if the actor can see it."""
    return Asset.objects.visible_to(actor).filter(uuid=UUID(handle.removeprefix(HANDLE_PREFIX))).first()


def fault_in(field: Field, asset: Asset | None) -> str | None:
    if asset is None:
        return "There is no such file."
    name = f"“{asset.name}”" if asset.name else "That result"
    if asset.trashed_at or asset.purged_at:
        return f"{name} has been put in the trash."
    if field.media and not asset.content_type.startswith(f"{field.media}/"):
        return f"{name} is not {'a' if field.media == 'video' else 'an'} {field.media} file."
    if asset.is_image and asset.content_type not in IMAGE_TYPES:
        return f"{name} is not a PNG, JPEG or WebP image."
    if asset.is_image and (asset.size or 0) > LARGEST_IMAGE:
        return f"{name} is over Sume's limit of {LARGEST_IMAGE // 1_000_000} MB for an image."
    return None


def keep_from_purge(assets: Collection[Asset]) -> None:
    """Lock the files until the transaction ends. From then on their references keep them."""
    rows = Asset.objects.filter(pk__in=[asset.pk for asset in assets]).select_for_update().order_by("pk")
    if any(rows.values_list("purged_at", flat=True)):
        raise Invalid({"input": "A reference has just been removed with the trash."})


def require_in_project(assets: Collection[Asset], project: Project) -> None:
    """Work built on a file stays in its project, because the job would show the file to another's members."""
    foreign = {asset.pk for asset in assets if asset.project_id != project.pk}
    # A job that a manager moved here has brought its references along.
    if foreign and Asset.objects.filter(~Q(uses__job__project=project), pk__in=foreign).exists():
        raise Invalid(
            {"project": f"A reference belongs to another project than “{project}”. Upload it here to use it."}
        )
