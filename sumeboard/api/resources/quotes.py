from ninja import Router
from pydantic import BaseModel, ConfigDict, Field

from jobs.actions.quote import Order, quote
from jobs.money import as_decimal
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.resources.jobs.creating import OrderIn
from sumeboard.api.schemas import Dollars

router = Router(tags=["Models"])


class QuoteOut(BaseModel):
    model_config = ConfigDict(title="Quote")

    model: str
    quote_usd: Dollars | None = Field(description="Sume's estimate, to pass as `max_usd`. Null if it gave none.")


@router.post("/quotes", response={200: QuoteOut, **REFUSALS}, summary="Check and price a job, at no cost")
def create_quote(request: ApiRequest, body: OrderIn) -> QuoteOut:
    [priced] = quote(request.auth, [Order(body.model, body.input)])
    return QuoteOut(model=priced.model.pk, quote_usd=None if priced.micros is None else as_decimal(priced.micros))
