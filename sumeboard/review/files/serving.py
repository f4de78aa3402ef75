import mimetypes

from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage, Storage, default_storage
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from jobs import serving
from jobs.models import Asset
from jobs.relay import RelayedFile
from sumeboard.review.files import pictures
from sumeboard.review.files.recordings import Untagged
from sumeboard.review.models import Link
from sumeboard.web.handoff import HandOff
from sumeboard.web.problems import NotFound

# A browser asks again each time, so that a closed link shows nothing from its cache either.
HEADERS = serving.HEADERS | {"Cache-Control": "private, no-cache"}


def serve(
    request: HttpRequest, link: Link, asset: Asset, *, thumbnail: bool = False, download: bool = False
) -> HttpResponse:
    """Honours Range."""
    storage: Storage
    if thumbnail and asset.thumbnail:
        storage, name, content_type = default_storage, str(asset.thumbnail), "image/webp"
    elif asset.is_image:
        content, content_type = pictures.untagged(asset, full_size=download)
        storage = InMemoryStorage()
        name = storage.save(str(asset.file), ContentFile(content))
    elif thumbnail:
        raise NotFound("This file has no thumbnail.")
    else:
        storage, name, content_type = Untagged(default_storage), str(asset.file), asset.content_type

    stem = f"{slugify(link.title, allow_unicode=True)[:50] or 'result'}-{asset.uuid.hex[:6]}"
    extension = mimetypes.guess_extension(content_type)
    is_media = bool(extension) and content_type.startswith(("image/", "video/", "audio/"))
    headers = HEADERS | {
        "Content-Type": content_type if is_media else "application/octet-stream",
        "Content-Disposition": str(content_disposition_header(download or not is_media, stem + (extension or ".bin"))),
    }
    file = RelayedFile(storage, name, headers)
    if unchanged := get_conditional_response(request, etag=file.headers["ETag"]):
        unchanged["Cache-Control"] = HEADERS["Cache-Control"]
        return unchanged
    return HandOff(request, file)
