from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from jobs.actions.files import find_asset
from jobs.serving import serve
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS

router = Router(tags=["Files"])


@router.get(
    "/files/{uuid:id}", response={200: None, 206: None, 302: None, **REFUSALS}, url_name="file", summary="Get an output"
)
def get_file(request: ApiRequest, id: UUID) -> HttpResponse:
    """The file's bytes, honouring `Range`. Until Sumeboard has its own copy, a redirect to Sume's."""
    return serve(request, find_asset(request.auth, id))
