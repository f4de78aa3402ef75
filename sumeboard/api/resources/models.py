from typing import Any, Literal, Self

from ninja import Query, Router
from pydantic import BaseModel, Field

from jobs.actions.catalogue import offered_models
from jobs.input_schema import input_schema
from jobs.models import CatalogueModel
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Dollars, dollars
from sumeboard.web.problems import NotFound

router = Router(tags=["Models"])


class ModelOut(BaseModel, title="Model"):
    id: str
    name: str
    maker: str
    description: str
    kind: Literal["image", "video"] = Field(description="What its jobs make.")
    modes: tuple[str, ...]
    constraints: tuple[str, ...]
    from_usd: Dollars | None = Field(description="The lowest price of one `unit`.")
    unit: str
    pinned: bool = Field(description="Whether it is one of the team's defaults.")
    input_schema: dict[str, Any] = Field(description="What a job's `input` takes, as JSON Schema.")

    @classmethod
    def of(cls, model: CatalogueModel) -> Self:
        spec = model.spec
        own = {
            "pinned": model.pinned,
            "kind": model.router,
            "from_usd": dollars(spec.from_micros),
            "input_schema": input_schema(spec),
        }
        return cls.model_validate(vars(spec) | own)


@router.get("/models", response={200: Page[ModelOut], **REFUSALS}, summary="List the models on offer, by name")
def list_models(
    request: ApiRequest, paging: Query[Paging], kind: Literal["image", "video"] | None = None
) -> Page[ModelOut]:
    found, cursor = paging.cut_list([model for model in offered_models() if kind in (None, model.router)])
    return Page(items=[ModelOut.of(model) for model in found], next_cursor=cursor)


@router.get("/models/{path:id}", response={200: ModelOut, **REFUSALS}, summary="Get a model and its input schema")
def get_model(request: ApiRequest, id: str) -> ModelOut:
    """An id may have a slash."""
    if not (model := next((model for model in offered_models() if model.pk == id), None)):
        raise NotFound("No such model is on offer.")
    return ModelOut.of(model)
