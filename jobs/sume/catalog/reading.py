"""Reads a catalogue row: the router's fields are narrowed by `capabilities`, then overruled by `request_fields`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args

from jobs.sume.catalog.defaults import preselect
from jobs.sume.catalog.routers import RESERVED, ROUTER_FIELDS, ROUTER_OF_KIND
from jobs.sume.catalog.specs import Field, FieldType, Media, ModelSpec, Router, Scalar

T = TypeVar("T")
Row = Mapping[str, Any]

# The capability that says whether a model takes a field, by the field's name up to any dot.
CAPABILITY = {
    "aspect_ratio": "aspect_ratios",
    "resolution": "resolutions",
    "quality": "qualities",
    "output_format": "output_formats",
    "num_images": "max_images",
    "image_urls": "image_edit",
    "duration": "duration_seconds",
    "generate_audio": "audio",
    "image_url": "image_to_video",
    "end_image_url": "end_frame",
    "video_url": "video_to_video",
    "audio_url": "lipsync",
    "reference_image_urls": "reference_images",
    "reference_video_urls": "reference_videos",
    "reference_audio_urls": "reference_audios",
    "captions": "captions",
    "dubbing": "dubbing",
}
CAPABILITY_OF_MODE = {
    "text-to-image": "text_to_image",
    "image-edit": "image_edit",
    "text-to-video": "text_to_video",
    "image-to-video": "image_to_video",
    "image-to-lipsync": "image_to_video",
    "reference-to-video": "reference_images",
    "video-to-video": "video_to_video",
    "video-to-lipsync": "video_to_video",
    "video-captions": "video_to_video",
}
SOURCES = ("image_urls", "image_url", "video_url", "reference_image_urls", "reference_video_urls")
NEEDED_WHERE_TAKEN = ("audio_url", "captions.style", "dubbing.target_language")
TYPES: dict[str, FieldType] = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean"}


def describe(row: Row) -> ModelSpec:
    """The model that a catalogue row describes. A malformed row raises ValueError."""
    if not isinstance(row, Mapping) or not (model_id := _get(row, "id", str)) or not (kind := _get(row, "kind", str)):
        raise ValueError("A catalogue row needs an id and a kind.")
    modes, constraints = _strings(row, "modes"), _strings(row, "constraints")
    pricing = _object(row, "pricing")
    can = _capabilities(row, kind, modes)
    router = None if can.get("routes") else ROUTER_OF_KIND.get(kind)

    fields, extras = _router_fields(router or "video", can, constraints)
    for name in (rules := _object(row, "request_fields")):
        _overrule(name, _object(rules, name), fields, extras)

    from_text = can.get("text_to_image") or can.get("text_to_video")
    sources = () if from_text else tuple(name for name in SOURCES if name in fields)
    if len(sources) == 1:
        fields[sources[0]] = replace(fields[sources[0]], required=True)
    prices = [price for price in _get(pricing, "options", list) or () if isinstance(price, Mapping)]

    return ModelSpec(
        id=model_id,
        name=_get(row, "name", str) or model_id,
        maker=_get(_object(row, "company"), "name", str) or "",
        description=_get(row, "description", str) or "",
        kind=kind,
        router=router,
        modes=modes,
        constraints=constraints,
        unit=_get(pricing, "unit", str) or "",
        from_micros=_get(pricing, "from_usd_micros", int),
        fields=tuple(
            replace(field, default=preselect(field, router, prices), main=field.main or field.required)
            for field in fields.values()
        ),
        extras=tuple(extras.values()),
        sources=sources,
    )


def _capabilities(row: Row, kind: str, modes: tuple[str, ...]) -> dict[str, Any]:
    """The row's capabilities, with the gaps filled that its kind and modes can fill."""
    stated = _object(row, "capabilities")
    implied = {CAPABILITY_OF_MODE[mode]: True for mode in modes if mode in CAPABILITY_OF_MODE}
    can = {"lipsync": kind == "lipsync", "captions": kind == "captions", "dubbing": False, **implied, **stated}
    if can["lipsync"] or can["captions"] or can["dubbing"]:
        can["audio"] = False  # These have sound, but it is the source's: they refuse `generate_audio`.
    return can


def _router_fields(router: Router, can: Row, constraints: tuple[str, ...]) -> tuple[dict[str, Field], dict[str, Field]]:
    """The router's fields that the model is said to take, and those about which nothing is said."""
    promptless = can["lipsync"] or can["captions"] or can["dubbing"]
    follows_source = bool(promptless or can.get("video_tool"))
    denied = _denied_by(constraints)
    fields, extras = {}, {}
    for field in ROUTER_FIELDS[router]:
        stated = can.get(CAPABILITY.get(field.name.partition(".")[0], ""))
        match field.name:
            case "prompt":
                stated = False if promptless else None if follows_source else True
            case "duration" if follows_source:
                stated, field = True, replace(field, required=True, help="The source's length, rounded up.")
            case "duration" if can.get("duration_values"):
                stated = True
            case "image_url" if can["lipsync"]:
                field = replace(field, label="Face")
            case "audio_url" if can["dubbing"]:
                stated = None
            case "mask_url" | "mask_image_url" if can.get("image_edit") is False:
                stated = False
            case "generate_audio" if field.name in denied:
                stated = False
        if stated:
            fields[field.name] = _narrow(field, can)
        elif stated is None and field.name not in denied:
            extras[field.name] = replace(field, required=False)
    return fields, extras


def _denied_by(constraints: tuple[str, ...]) -> set[str]:
    """The words of clauses such as "no aspect_ratio / bitrate_mode", the only place where some refusals are stated."""
    clauses = re.findall(r"\bno ([^;.()]+)", ";".join(constraints), re.IGNORECASE)
    return set(re.findall(r"\w+", " ".join(clauses)))


def _narrow(field: Field, can: Row) -> Field:
    match field.name:
        case "aspect_ratio" | "resolution" | "quality" | "output_format":
            return replace(field, type="choice", options=_strings(can, CAPABILITY[field.name]))
        case "num_images":
            return replace(field, maximum=_get(can, "max_images", int))
        case "duration":
            return replace(_bound(field, _object(can, "duration_seconds")), options=_options(can, "duration_values"))
        case "image_urls" | "reference_image_urls":
            return replace(field, max_count=_get(can, "max_reference_images", int) or field.max_count)
    return replace(field, required=field.required or field.name in NEEDED_WHERE_TAKEN)


def _overrule(name: str, rule: Row, fields: dict[str, Field], extras: dict[str, Field]) -> None:
    """Apply one entry of `request_fields`, which has the last word."""
    extra = extras.pop(name, None)
    if rule.get("omit") or rule.get("options") == []:
        for group in (fields, extras):
            for omitted in [each for each in group if f"{each}.".startswith(f"{name}.")]:
                del group[omitted]
        return
    stated_type = _get(rule, "type", str)
    if name in RESERVED or stated_type == "object":  # An object's members have dotted entries of their own.
        return

    field = fields.get(name) or extra or _unlisted(name, stated_type)
    if rule.get("media") in get_args(Media):
        field = replace(field, type="media", media=rule["media"])
    if options := _options(rule, "options"):
        field = replace(field, options=options, type="choice" if field.type == "text" else field.type)
    fields[name] = replace(
        _bound(field, rule),
        required=bool(rule.get("required", field.required)),
        default=default if isinstance(default := rule.get("default"), Scalar) else None,
        help=_get(rule, "description", str) or field.help,
    )


def _unlisted(name: str, stated_type: str | None) -> Field:
    """A field that the capabilities did not announce: a router's own if there is one, else one new to Sumeboard."""
    for field in (*ROUTER_FIELDS["video"], *ROUTER_FIELDS["image"]):
        if field.name == name:
            return field
    label = re.sub(r"[._]", " ", re.sub(r"_urls?$", "", name)).capitalize()
    many = stated_type == "array" or name.endswith("_urls")
    return Field(name, label, TYPES.get(stated_type or "", "text"), many=many)


def _bound(field: Field, limits: Row) -> Field:
    """`min` and `max` bound a number's value, and `max` a list's or a text's length."""
    if field.many:
        return replace(field, max_count=_get(limits, "max", int) or field.max_count)
    if field.type == "text":
        return replace(field, max_length=_get(limits, "max", int) or field.max_length)
    return replace(field, minimum=_number(limits, "min", field.minimum), maximum=_number(limits, "max", field.maximum))


def _get(source: Row, key: str, expected: type[T]) -> T | None:
    value = source.get(key)
    if value is None or isinstance(value, expected):
        return value
    raise ValueError(f"A catalogue row's {key} must be of type {expected.__name__}.")


def _object(source: Row, key: str) -> Row:
    return _get(source, key, dict) or {}


def _number(source: Row, key: str, otherwise: float | None) -> float | None:
    if isinstance(value := source.get(key), float):
        return value
    return otherwise if value is None else _get(source, key, int)


def _options(source: Row, key: str) -> tuple[Scalar, ...]:
    values = tuple(_get(source, key, list) or ())
    if not all(isinstance(value, Scalar) for value in values):
        raise ValueError(f"A catalogue row's {key} must be a list of plain values.")
    return values


def _strings(source: Row, key: str) -> tuple[str, ...]:
    return tuple(str(value) for value in _options(source, key))
