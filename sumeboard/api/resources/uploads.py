from collections.abc import Callable
from functools import wraps
from typing import Any, Self
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.decorators import decorate_view
from pydantic import ConfigDict, Field

from jobs.actions.files import find_asset
from jobs.models import Asset
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS, present
from sumeboard.api.schemas import Id, Output
from sumeboard.library.actions.uploads import FileTooLarge, store_upload
from sumeboard.library.views.uploads import check_length
from sumeboard.web.problems import Invalid

router = Router(tags=["Files"])


class Details(Schema):
    project: Id | None = Field(None, description="Optional for a version, or if you can add to exactly one.")
    version_of: UUID | None = Field(None, description="The file of which this is a retouched version.")
    seconds: float | None = Field(None, description="A recording's length, for when Sumeboard cannot read it.")


class UploadOut(Output):
    model_config = ConfigDict(title="Upload")

    handle: str = Field(description="Put it in a job's `input`, wherever Sume takes a URL.")
    name: str
    project: int
    seconds: float | None

    @classmethod
    def of(cls, asset: Asset, request: HttpRequest) -> Self:
        own = {"handle": asset.handle, "name": asset.name, "project": asset.project_id, "seconds": asset.seconds}
        return cls.model_validate(dict(Output.of(asset, request)) | own)


def length_first(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """ninja reads the body before it calls an operation."""

    @wraps(view)
    def checked(request: HttpRequest, **path: Any) -> HttpResponse:
        try:
            check_length(request)
        except FileTooLarge as problem:
            return present(request, problem)
        return view(request, **path)

    return checked


@router.post("/uploads", response={201: UploadOut, **REFUSALS}, summary="Upload a file")
@decorate_view(length_first)
def upload(request: ApiRequest, file: File[UploadedFile], details: Form[Details]) -> Status[UploadOut]:
    """An image of up to 30 MB and 80 megapixels, or video or audio of up to 200 MB. It is free, and safe to repeat."""
    if len(request.FILES.getlist("file")) > 1:
        raise Invalid({"file": "Send one file at a time."})
    original = find_asset(request.auth, details.version_of) if details.version_of else None
    asset = store_upload(request.auth, details.project, file, version_of=original, seconds=details.seconds)
    return Status(201, UploadOut.of(asset, request))
