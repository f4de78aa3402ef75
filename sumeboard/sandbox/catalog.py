"""Catalogue rows and prices, as Sume publishes them."""

from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.models import MODELS, Model, Price
from sumeboard.sandbox.wire import Json, dollars

ROUTE = "r5a4db0"  # opaque at Sume too
USUAL_SECONDS = 5


def find(model_id: object) -> Model:
    if not isinstance(model_id, str) or model_id not in MODELS:
        raise Refusal("model_not_found")
    return MODELS[model_id]


def row(model: Model, factor: float) -> Json:
    options = [_option(price, factor) for price in model.prices]
    amounts = [option["usd_micros"] for option in options]
    maker = model.maker.lower().replace(" ", "-")
    return {
        "id": model.id,
        "slug": f"{maker}/{model.id}",
        "name": model.name,
        "kind": model.kind,
        "pricing": {
            "currency": "USD",
            "unit": "image" if model.kind == "image" else "second",
            "from_usd": dollars(min(amounts)),
            "from_usd_micros": min(amounts),
            "options": options,
            "qualifier": "from",
            "to_usd": dollars(max(amounts)),
        },
        "company": {"slug": maker, "name": model.maker},
        "description": model.description,
        "modes": model.modes,
        "capabilities": model.capabilities,
        "constraints": model.constraints,
        **({"request_fields": model.request_fields} if model.request_fields else {}),
    }


def _option(price: Price, factor: float) -> Json:
    micros = round(price.micros * factor)
    audio = None if price.audio is None else f"audio {'on' if price.audio else 'off'}"
    label = " · ".join(filter(None, [price.resolution, price.quality, audio])) or "standard"
    conditions = {name: value for name, value in vars(price).items() if name != "micros" and value is not None}
    return {"label": label, "usd": dollars(micros), "usd_micros": micros, "route": ROUTE, **conditions}


def quantity(model: Model, inputs: Json) -> int:
    """Images or seconds. Like Sume's estimate, it clamps a number that is out of range."""
    if model.kind == "image":
        asked, usual, least, most = inputs.get("num_images"), 1, 1, model.capabilities["max_images"]
    else:
        asked, usual = inputs.get("duration"), model.capabilities.get("duration_values", [USUAL_SECONDS])[-1]
        least, most = (model.capabilities["duration_seconds"][end] for end in ("min", "max"))
    return int(min(max(asked if type(asked) is int else usual, least), most))


def estimate(model: Model, inputs: Json, factor: float) -> Json:
    def applies(price: Price) -> bool:
        conditions = {"resolution": price.resolution, "quality": price.quality, "generate_audio": price.audio}
        return all(value is None or inputs.get(name, value) == value for name, value in conditions.items())

    price = next(filter(applies, reversed(model.prices)), model.prices[-1])
    count = quantity(model, inputs)
    micros = round(price.micros * factor) * count
    still = model.kind == "image"
    return {
        "model": model.id,
        "currency": "USD",
        "usd": dollars(micros),
        "usd_micros": micros,
        "route": ROUTE,
        "billing": {
            "unit": "image" if still else "output_video_second",
            "quantity": count,
            "duration_seconds": None if still else count,
            "resolution": price.resolution or inputs.get("resolution"),
        },
    }
