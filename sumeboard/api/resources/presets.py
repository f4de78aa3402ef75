from typing import Any, Self

from django.db.models import Q
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.filters import InProject
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, Name, StrictId, example
from sumeboard.library.actions import presets
from sumeboard.library.models import Preset
from sumeboard.library.models.presets import LONGEST_NAME, LONGEST_STYLE

router = Router(tags=["Presets"])

A_PRESET = example(
    name="Catalogue", model="aurora-2", input={"aspect_ratio": "1:1"}, style="Soft daylight", shared=True
)


class NewPreset(Body, json_schema_extra=A_PRESET):
    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    model: Name
    input: dict[str, Any] = Field({}, description="Options and references, in Sume's own fields.")
    style: str = Field("", max_length=LONGEST_STYLE)
    project: StrictId | None = Field(None, description="Optional if you can generate in exactly one.")
    shared: bool = Field(default=False, strict=True, description="With the project. Otherwise it is yours alone.")


class PresetOut(BaseModel, title="Preset"):
    id: int
    name: str
    model: str
    input: dict[str, Any] = Field(description="Add a `prompt`, and it is a job's `input`.")
    style: str = Field(description="It follows the prompt, after an empty line.")
    project: int | None = Field(description="Null for one that is yours alone.")
    user: str

    @classmethod
    def of(cls, preset: Preset) -> Self:
        return cls(
            id=preset.pk,
            name=preset.name,
            model=preset.model_id,
            input=preset.input,
            style=preset.style,
            project=preset.project_id,
            user=preset.user.username,
        )


@router.get("/presets", response={200: Page[PresetOut], **REFUSALS}, summary="List presets")
def list_presets(request: ApiRequest, filters: Query[InProject], paging: Query[Paging]) -> Page[PresetOut]:
    """Those that are yours alone can be used in any project, so they are always listed."""
    usable = Q(project=None) | filters.condition() if filters.project else Q()
    found, cursor = paging.cut(Preset.objects.visible_to(request.auth).filter(usable).select_related("user"))
    return Page(items=[PresetOut.of(each) for each in found], next_cursor=cursor)


@router.post("/presets", response={201: PresetOut, **REFUSALS}, summary="Save a preset")
def save_preset(request: ApiRequest, body: NewPreset) -> Status[PresetOut]:
    """It takes the place of any of the same name."""
    preset = presets.save_preset(
        request.auth, body.name, body.model, body.input, style=body.style, project_id=body.project, shared=body.shared
    )
    return Status(201, PresetOut.of(preset))


@router.get("/presets/{int:id}", response={200: PresetOut, **REFUSALS}, summary="Get a preset")
def get_preset(request: ApiRequest, id: int) -> PresetOut:
    return PresetOut.of(presets.find_preset(request.auth, id))


@router.delete("/presets/{int:id}", response={204: None, **REFUSALS}, summary="Delete a preset")
def delete_preset(request: ApiRequest, id: int) -> Status[None]:
    presets.delete_preset(request.auth, id)
    return Status(204, None)
