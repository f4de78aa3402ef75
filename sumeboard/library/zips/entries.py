import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Self

from django.core.files.storage import default_storage
from django.utils.timezone import localtime

from jobs.models import Asset
from sumeboard.library.conversion import Format, convert
from sumeboard.library.zips.names import safe_name
from sumeboard.web.problems import Conflict


@dataclass(frozen=True)
class Entry:
    """One file of a ZIP. It holds all that writing it takes, so that the download needs no database."""

    folder: str
    stem: str
    extension: str
    created_at: datetime
    details: Mapping[str, object]
    stored_as: str
    sha256: str
    why_missing: str
    format: Format | None
    size: tuple[int, int] | None

    @classmethod
    def of(
        cls,
        asset: Asset,
        *,
        name: str = "",
        folder: str = "",
        format: Format | None = None,
        size: tuple[int, int] | None = None,
        details: Mapping[str, object] | None = None,
    ) -> Self:
        """`name` has no extension, and both it and `folder` may be anyone's text.

        `format` and `size` apply to images; a size with no format gives a JPEG for a JPEG and otherwise a PNG.
        `details` are this file's columns in the manifest, by default its `provenance`.
        """
        if not asset.is_image:
            format = size = None
        elif size and not format:
            format = Format.JPEG if asset.content_type == Format.JPEG.content_type else Format.PNG
        return cls(
            folder=safe_name(folder) if folder else "",
            stem=safe_name(name or asset.download_name.removesuffix(asset.extension)),
            extension=format.extension if format else asset.extension,
            created_at=localtime(asset.created_at),
            details=provenance(asset) if details is None else details,
            stored_as=asset.file.name or "",
            sha256="" if format else asset.sha256,
            why_missing=why_missing(asset),
            format=format,
            size=size,
        )

    def open(self) -> IO[bytes]:
        if self.why_missing:
            raise Conflict(self.why_missing)
        file = open_stored(self.stored_as)
        if not self.format:
            return file
        with file:
            return io.BytesIO(convert(file, self.format, self.size))


def why_missing(asset: Asset) -> str:
    """Empty when we have the file."""
    if asset.purged_at:
        return "This file was removed when the trash was emptied."
    return "" if asset.archived else "This file has not been copied from Sume yet."


def open_stored(name: str) -> IO[bytes]:
    try:
        return default_storage.open(name)
    except OSError as error:
        raise Conflict("This file could not be read from storage.", code="unreadable") from error


def provenance(asset: Asset) -> dict[str, object]:
    """For many assets, select their `job`, `project` and `user` with them."""
    job = asset.job
    settings = {name: value for name, value in job.input.items() if name != "prompt"} if job else None
    return {
        "prompt": job.prompt if job else "",
        "model": job.model_id if job else "",
        "settings": json.dumps(settings, ensure_ascii=False) if job else "",
        "uploaded_as": asset.name,
        "verdict": asset.verdict,
        "project": asset.project.name,
        "person": str(asset.user),
        "created": localtime(asset.created_at).isoformat(timespec="seconds"),
        "id": str(asset.uuid),
        "job": str(job.uuid) if job else "",
    }
