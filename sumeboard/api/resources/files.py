from uuid import UUID

from django.http import HttpResponse
from ninja import Router, Status

from jobs.actions.files import find_asset, retry_copy
from jobs.serving import serve
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.openapi import sends
from sumeboard.library.actions.downloads import converted
from sumeboard.library.conversion import Format

router = Router(tags=["Files"])

SERVED = {200: None, 206: None, 302: None, 416: None, **REFUSALS}
# The file server itself refuses a bad `Range`, in plain text.
BAD_RANGE = sends("text/plain", statuses=(400, 416))
ANY_FILE = {
    "parameters": [{"name": "Range", "in": "header", "schema": {"type": "string"}, "example": "bytes=0-1023"}],
    "responses": sends("*/*", statuses=(200, 206))["responses"] | BAD_RANGE["responses"],
}


@router.get("/files/{uuid:id}", response=SERVED, url_name="file", summary="Download a file", openapi_extra=ANY_FILE)
def get_file(request: ApiRequest, id: UUID) -> HttpResponse:
    """Its bytes, honouring `Range`. Until Sumeboard has its own copy, a redirect to Sume's."""
    return serve(request, find_asset(request.auth, id))


@router.get("/files/{uuid:id}/thumbnail", response=SERVED, summary="Download a thumbnail", openapi_extra=ANY_FILE)
def get_thumbnail(request: ApiRequest, id: UUID) -> HttpResponse:
    """A small WebP of an image or a clip. An image that has none yet stands in for it."""
    return serve(request, find_asset(request.auth, id), thumbnail=True)


@router.get(
    "/files/{uuid:id}/converted",
    response={200: None, **REFUSALS},
    summary="Download an image as PNG or JPEG",
    openapi_extra=sends(*(format.content_type for format in Format)),
)
def get_converted(request: ApiRequest, id: UUID, format: Format) -> HttpResponse:
    return converted(request.auth, id, format).response(request)


@router.post("/files/{uuid:id}/retry", response={204: None, **REFUSALS}, summary="Try a failing copy again now")
def retry_file(request: ApiRequest, id: UUID) -> Status[None]:
    """It costs nothing. 409 if the file is already stored."""
    retry_copy(request.auth, id)
    return Status(204, None)
