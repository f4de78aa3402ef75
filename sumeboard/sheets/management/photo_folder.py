"""A folder of photos, as the `batch` command takes it."""

import hashlib
import io
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.management.base import CommandError

from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.library import intake
from sumeboard.library.actions.uploads import store_upload

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff")


def photos_in(folder: Path | None) -> list[Path]:
    if folder is None:
        return []
    paths = [path for path in folder.iterdir() if path.suffix.lower() in PHOTO_SUFFIXES and path.name[0] != "."]
    if not paths:
        raise CommandError(f"There are no photos in {folder}.")
    return sorted(paths)


def as_changes(assets: dict[Path, Asset]) -> dict[str, Any]:
    return {"photos": {path.name: asset.handle for path, asset in assets.items()}} if assets else {}


def stand_in(path: Path, unused_key: int) -> Asset:
    """The photo as the library would keep it, so that a row which was made from it is known to be unchanged."""
    kept = io.BytesIO()
    with path.open("rb") as file:
        try:
            found = intake.admit(file, kept)
        except intake.Unusable as fault:
            raise CommandError(f"“{path.name}” {fault}") from fault
    return Asset(
        pk=unused_key,
        name=path.name,
        content_type=found.content_type,
        sha256=hashlib.sha256(kept.getvalue()).hexdigest(),
    )


def upload(actor: Actor, project: Project, path: Path) -> Asset:
    with path.open("rb") as file:
        return store_upload(actor, project.pk, UploadedFile(file, path.name, size=path.stat().st_size))
