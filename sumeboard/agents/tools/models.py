"""Choosing a model and pricing a job."""

from typing import Annotated, Any, Literal

from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from jobs.actions import quote as quoting
from jobs.actions.catalogue import offered_model, offered_models
from jobs.input_schema import input_schema
from jobs.models import CatalogueModel
from sumeboard.agents import callers
from sumeboard.agents.tools.common import Input, ModelId, dollars, on_a_thread, reply


class Model(BaseModel):
    id: str
    name: str
    kind: str
    modes: tuple[str, ...]
    from_usd: str | None = Field(description="The lowest price of one `unit`.")
    unit: str
    team_default: bool | None = None
    description: str | None = None
    constraints: tuple[str, ...] | None = None
    input_schema: dict[str, Any] | None = None


class Project(BaseModel):
    id: int
    name: str


class Offer(BaseModel):
    models: list[Model]
    projects: list[Project] = Field(description="Those in which this token may generate.")


class Quote(BaseModel):
    model: str
    quote_usd: str | None = Field(description="Sume's estimate, to pass as `max_usd`.")
    note: str | None = None


@on_a_thread
def models_list(
    model: Annotated[ModelId | None, Field(description="List this one alone, with the schema of its input.")] = None,
    kind: Literal["image", "video"] | None = None,
) -> Annotated[CallToolResult, Offer]:
    """Free. The models on offer with their lowest prices, and the projects that you may bill.

    Before using a model, name it here to get the JSON Schema of its `input`.
    """
    if model:
        models = [_in_full(offered_model(model))]
    else:
        models = [_in_brief(one) for one in offered_models() if kind in (None, one.router)]
    projects = [Project(id=one.pk, name=one.name) for one in callers.current.get().actor.billable_projects()]
    return reply(Offer(models=models, projects=projects))


@on_a_thread
def quote(model: ModelId, input: Input) -> Annotated[CallToolResult, Quote]:
    """Free. Checks `input` against the model and gives the price in US dollars. It starts nothing."""
    [priced] = quoting.quote(callers.current.get().actor, [quoting.Order(model, input)])
    note = "Sume gave no price. That does not mean that the job is free." if priced.micros is None else None
    return reply(Quote(model=priced.model.pk, quote_usd=dollars(priced.micros), note=note))


def _in_brief(model: CatalogueModel) -> Model:
    spec = model.spec
    return Model(
        id=spec.id,
        name=spec.name,
        kind=model.router,
        modes=spec.modes,
        from_usd=dollars(spec.from_micros),
        unit=spec.unit,
        team_default=model.pinned or None,
    )


def _in_full(model: CatalogueModel) -> Model:
    spec = model.spec
    details = {"description": spec.description, "constraints": spec.constraints, "input_schema": input_schema(spec)}
    return _in_brief(model).model_copy(update=details)
