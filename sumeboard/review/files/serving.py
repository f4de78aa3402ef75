import mimetypes

from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage, Storage, default_storage
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.text import slugify

from jobs import serving
from jobs.models import Asset
from jobs.relay import RelayedFile, etag_of
from sumeboard.review.files import pictures
from sumeboard.review.files.recordings import Untagged
from sumeboard.review.models import Link
from sumeboard.web.handoff import HandOff
from sumeboard.web.problems import NotFound

# A browser asks again each time, so that a closed link shows nothing from its cache either.
ASK_AGAIN = "private, no-cache"


def serve(
    request: HttpRequest, link: Link, asset: Asset, *, thumbnail: bool = False, download: bool = False
) -> HttpResponse:
    """Honours Range."""
    name = str(asset.thumbnail if thumbnail and asset.thumbnail else asset.file)
    if unchanged := get_conditional_response(request, etag=etag_of(name)):
        unchanged["Cache-Control"] = ASK_AGAIN
        return unchanged

    storage: Storage
    if thumbnail and asset.thumbnail:
        storage, content_type = default_storage, "image/webp"
    elif asset.is_image:
        content, content_type = pictures.untagged(asset, full_size=download)
        storage = InMemoryStorage()
        storage.save(name, ContentFile(content))
    elif thumbnail:
        raise NotFound("This file has no thumbnail.")
    else:
        storage, content_type = Untagged(default_storage), asset.content_type

    stem = f"{slugify(link.title, allow_unicode=True)[:50] or 'result'}-{asset.uuid.hex[:6]}"
    headers = serving.headers_for(
        content_type, stem + (mimetypes.guess_extension(content_type) or ".bin"), download=download
    )
    return HandOff(request, RelayedFile(storage, name, headers | {"Cache-Control": ASK_AGAIN}))
