from ninja import Router
from pydantic import BaseModel, Field

from jobs.actions.quote import Priced, quote, total_micros
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.resources.jobs.creating import OrderIn, Orders
from sumeboard.api.schemas import Dollars, dollars, example

router = Router(tags=["Models"])


class QuoteOut(BaseModel, title="Quote", json_schema_extra=example(model="aurora-2", quote_usd="0.06")):
    model: str
    quote_usd: Dollars | None = Field(description="Sume's estimate, to pass as `max_usd`. Null if it gave none.")


class BatchQuote(BaseModel):
    total_usd: Dollars | None = Field(description="What would be reserved. Null if any price is unknown.")
    jobs: list[QuoteOut]


@router.post("/quotes", response={200: QuoteOut, **REFUSALS}, summary="Check and price a job, at no cost")
def quote_job(request: ApiRequest, body: OrderIn) -> QuoteOut:
    return _present(quote(request.auth, [body.order()])[0])


@router.post("/quotes/batch", response={200: BatchQuote, **REFUSALS}, summary="Check and price many jobs, at no cost")
def quote_batch(request: ApiRequest, body: Orders) -> BatchQuote:
    priced = quote(request.auth, [each.order() for each in body.jobs], numbered=True)
    return BatchQuote(total_usd=dollars(total_micros(priced)), jobs=[_present(one) for one in priced])


def _present(priced: Priced) -> QuoteOut:
    return QuoteOut(model=priced.model.pk, quote_usd=dollars(priced.micros))
