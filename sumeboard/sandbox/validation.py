"""What each router accepts. A model's rules follow from its catalogue row, in the terms of `request_fields`."""

from collections.abc import Callable
from functools import cache
from typing import Any

from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.models import MODELS, Model
from sumeboard.sandbox.wire import Json

TYPES: dict[str, Any] = {"string": str, "integer": int, "boolean": bool, "object": dict, "array": list}

# These steer delivery and never reach the model.
ENVELOPE: dict[str, Json] = {
    "model": {},
    "mode": {"options": ["async", "sync", "subscribe", "webhook"]},
    "wait_timeout_seconds": {"type": "integer", "min": 0, "max": 30},
    "webhook_url": {"media": "callback"},
    "metadata": {"type": "object"},
    "model_params": {"type": "object", "options": [{}]},
    "project_id": {"type": "string"},
}


def validate(router: str, body: Json, hosted: Callable[[str], bool]) -> Model:
    """The model that a submit names. `hosted` says whether a URL is one of the sandbox's own files."""
    name = body.get("model")
    model = MODELS.get(name) if isinstance(name, str) else None
    if model is None or model.router != router:
        raise Refusal.invalid({"model": f"Not a model of the {router} router."})
    rules = _rules(model.id)
    given = _flatten(body, groups={path.partition(".")[0] for path in rules if "." in path})
    problems = {path: "Required." for path, rule in rules.items() if rule.get("required") and path not in given}
    for path, value in given.items():
        problem = _problem(value, rules[path], hosted) if path in rules else f"Not accepted by {model.id}."
        if problem:
            problems[path] = problem
    problems |= {path: "Send this as a nested object." for path in body if "." in path}
    if "end_image_url" in given and "image_url" not in given:
        problems.setdefault("end_image_url", "Needs image_url.")
    if problems:
        raise Refusal.invalid(problems)
    return model


def _flatten(body: Json, groups: set[str]) -> Json:
    flat: Json = {}
    for name, value in body.items():
        if name in groups and isinstance(value, dict):
            flat |= {f"{name}.{member}": inner for member, inner in value.items()}
        else:
            flat[name] = value
    return flat


def _problem(value: Any, rule: Json, hosted: Callable[[str], bool]) -> str | None:
    kind = rule.get("type", "string")
    if type(value) is not TYPES[kind]:
        return f"Must be of type {kind}."
    if kind == "string" and not value.strip():
        return "Must not be empty."
    if "options" in rule and value not in rule["options"]:
        return f"Must be one of {', '.join(map(str, rule['options']))}."
    if "max" in rule and not rule["min"] <= (len(value) if kind == "array" else value) <= rule["max"]:
        return f"Must be from {rule['min']} to {rule['max']}{' items' * (kind == 'array')}."
    if "media" in rule:
        urls = value if kind == "array" else [value]
        if not all(isinstance(url, str) and (url.startswith("https://") or hosted(url)) for url in urls):
            return "Must be a public HTTPS URL or a finished upload."
    return None


@cache
def _rules(model_id: str) -> dict[str, Json]:
    model = MODELS[model_id]
    implied = _image_rules(model.capabilities) if model.kind == "image" else _video_rules(model)
    rules = {"prompt": {"required": True}} | {name: rule for name, rule in implied.items() if rule is not None}
    for name, stated in model.request_fields.items():
        rules[name] = rules.get(name, {}) | stated
    return ENVELOPE | {name: rule for name, rule in rules.items() if not rule.get("omit")}


def _image_rules(can: Json) -> dict[str, Json | None]:
    return {
        "image_urls": _urls("image", 16) if can["image_edit"] else None,
        "aspect_ratio": _choice(can["aspect_ratios"]),
        "resolution": _choice(can["resolutions"]),
        "quality": _choice(can["qualities"]),
        "output_format": _choice(can["output_formats"]),
        "num_images": {"type": "integer", "min": 1, "max": can["max_images"]},
    }


def _video_rules(model: Model) -> dict[str, Json | None]:
    can = model.capabilities
    needs_source = not can["text_to_video"]
    return {
        "duration": {"type": "integer", **can["duration_seconds"], **(_choice(can.get("duration_values", [])) or {})},
        "aspect_ratio": _choice(can["aspect_ratios"]),
        "resolution": _choice(can["resolutions"]),
        "generate_audio": {"type": "boolean"} if can["audio"] and model.kind == "video" else None,
        "image_url": {"media": "image", "required": needs_source} if can["image_to_video"] else None,
        "end_image_url": {"media": "image"} if can["end_frame"] else None,
        "video_url": {"media": "video", "required": needs_source} if can["video_to_video"] else None,
        "audio_url": {"media": "audio", "required": True} if model.kind == "lipsync" else None,
        "reference_image_urls": _urls("image", can["max_reference_images"]) if can["reference_images"] else None,
        "reference_video_urls": _urls("video", 10) if can["reference_videos"] else None,
        "reference_audio_urls": _urls("audio", 10) if can["reference_audios"] else None,
    }


def _choice(options: list[Any]) -> Json | None:
    return {"options": options} if options else None


def _urls(media: str, most: int) -> Json:
    return {"type": "array", "media": media, "min": 1, "max": most}
