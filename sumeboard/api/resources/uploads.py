from typing import Self
from uuid import UUID

from django.http import HttpRequest
from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import Field

from jobs.actions.files import find_asset
from jobs.models import Asset
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.schemas import Id, Output
from sumeboard.library.actions.uploads import store_upload

router = Router(tags=["Files"])


class UploadDetails(Schema):
    project: Id | None = Field(None, description="Optional for a version, or if you can add to exactly one.")
    version_of: UUID | None = Field(None, description="The file of which this is a retouched version.")
    seconds: float | None = Field(
        None, allow_inf_nan=False, description="A recording's length, for when Sumeboard cannot read it."
    )


class UploadOut(Output, title="Upload"):
    name: str
    project: int
    seconds: float | None

    @classmethod
    def of(cls, asset: Asset, request: HttpRequest) -> Self:
        own = {"name": asset.name, "project": asset.project_id, "seconds": asset.seconds}
        return cls.model_validate(dict(Output.of(asset, request)) | own)


@router.post("/uploads", response={201: UploadOut, **REFUSALS}, summary="Upload a file")
def upload(request: ApiRequest, file: File[UploadedFile], details: Form[UploadDetails]) -> Status[UploadOut]:
    """An image of up to 30 MB and 80 megapixels, or video or audio of up to 200 MB. It is free, and safe to repeat."""
    original = find_asset(request.auth, details.version_of) if details.version_of else None
    asset = store_upload(request.auth, details.project, file, version_of=original, seconds=details.seconds)
    return Status(201, UploadOut.of(asset, request))
