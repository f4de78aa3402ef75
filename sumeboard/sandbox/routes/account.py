"""Models, prices and the balance."""

from sumeboard.sandbox import catalog
from sumeboard.sandbox.errors import Refusal, read_json
from sumeboard.sandbox.models import MODELS
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.wire import Response

CACHED = {"cache-control": "public, max-age=60"}


def models(call: Call) -> Response:
    rows = [catalog.row(model, call.workspace.switches.price_factor) for model in MODELS.values()]
    return Response.data({"currency": "USD", "models": rows}, headers=CACHED)


def model(call: Call) -> Response:
    return Response.data(catalog.row(catalog.find(call.id), call.workspace.switches.price_factor), headers=CACHED)


def estimate(call: Call) -> Response:
    body = read_json(call.request)
    inputs = body.get("input", {})
    if not isinstance(inputs, dict):
        raise Refusal.invalid({"input": "Must be of type object."})
    factor = call.workspace.switches.price_factor
    return Response.data(catalog.estimate(catalog.find(body.get("model")), inputs, factor))


def balance(call: Call) -> Response:
    with call.workspace.turn():
        available, used = call.workspace.switches.balance_usd_micros, call.workspace.usage(call.workspace.now)
    return Response.data(
        {
            "balance": available / 1_000_000,
            "balance_usd_micros": available,
            "usage_this_month": used / 1_000_000,
            "usage_this_month_usd_micros": used,
            "currency": "USD",
            "billing_type": "prepaid",
            "auto_topup_setting": None,
        }
    )


def health(call: Call) -> Response:
    return Response.json({"apiVersion": "v1", "status": "ok", "build": "sandbox"})


def not_found(call: Call) -> Response:
    raise Refusal("not_found")
