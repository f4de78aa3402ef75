from ninja import Router
from pydantic import BaseModel, ConfigDict, Field

from jobs.actions.catalogue import offered_models
from jobs.models import CatalogueModel
from jobs.money import as_decimal
from jobs.sume import catalog
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.schemas import Dollars

router = Router(tags=["Models"])


class ModelOut(BaseModel):
    model_config = ConfigDict(title="Model")

    id: str
    name: str
    maker: str
    description: str
    kind: str
    modes: tuple[str, ...]
    constraints: tuple[str, ...]
    from_usd: Dollars | None = Field(description="The lowest price of one `unit`.")
    unit: str
    pinned: bool = Field(description="Whether it is one of the team's defaults.")
    sources: tuple[str, ...] = Field(description="If there are any, `input` needs at least one of these fields.")
    fields: tuple[catalog.Field, ...] = Field(description="What `input` takes.")


class Models(BaseModel):
    items: list[ModelOut]


@router.get("/models", response={200: Models, **REFUSALS}, summary="List the models on offer")
def list_models(request: ApiRequest) -> Models:
    return Models(items=[_present(model) for model in offered_models()])


def _present(model: CatalogueModel) -> ModelOut:
    spec = model.spec
    from_usd = None if spec.from_micros is None else as_decimal(spec.from_micros)
    return ModelOut(**vars(spec), from_usd=from_usd, pinned=model.pinned)
