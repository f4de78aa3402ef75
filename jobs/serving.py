"""Sends a stored file to someone who has been found entitled to it."""

from django.core.files.storage import FileSystemStorage
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import content_disposition_header
from starlette.responses import FileResponse

from jobs import upstream
from jobs.models import Asset
from jobs.relay import MISSING, RelayedFile
from sumeboard.web.handoff import HandOff
from sumeboard.web.problems import NotFound

HEADERS = {
    "Cache-Control": "private, max-age=86400",
    # Whatever the file holds, it runs no script and has no access to our origin.
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; media-src 'self'",
    "X-Content-Type-Options": "nosniff",
}


def serve(request: HttpRequest, asset: Asset, *, thumbnail: bool = False, download: bool = False) -> HttpResponse:
    """Honours Range. An image with no thumbnail stands in for it, and Sume's link for a file not yet copied."""
    if asset.purged_at:
        raise NotFound("This file was deleted.")
    if thumbnail and asset.thumbnail:
        file, content_type = asset.thumbnail, "image/webp"
    elif thumbnail and not asset.is_image:
        raise NotFound("This file has no thumbnail.")
    elif asset.archived:
        file, content_type = asset.file, asset.content_type
    elif upstream.media_host().may_link_to(asset.source_url):
        return HttpResponseRedirect(asset.source_url, headers={"Cache-Control": "no-store"})
    else:
        raise NotFound("This file has not been copied from Sume yet.")

    headers = headers_for(content_type, "" if thumbnail else asset.download_name, download=download)
    if not isinstance(file.storage, FileSystemStorage):
        return HandOff(request, RelayedFile(file.storage, str(file), headers))
    if not file.storage.exists(str(file)):
        raise NotFound(MISSING)
    return HandOff(request, FileResponse(file.path, headers=headers))


def headers_for(content_type: str, name: str, *, download: bool) -> dict[str, str]:
    """Whatever is not plainly a picture, a clip or a sound is a download."""
    is_media = content_type.partition("/")[0] in ("image", "video", "audio")
    is_media = is_media and content_type.isascii() and content_type.isprintable()
    headers = HEADERS | {"Content-Type": content_type if is_media else "application/octet-stream"}
    if name:
        headers["Content-Disposition"] = str(content_disposition_header(download or not is_media, name))
    return headers
