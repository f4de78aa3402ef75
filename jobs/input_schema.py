"""What a model takes, as JSON Schema, for scripts and agents."""

from typing import Any

from jobs.models.assets import HANDLE_PREFIX
from jobs.sume.catalog import Field, ModelSpec

JSON_TYPES = {"text": "string", "media": "string", "integer": "integer", "number": "number", "boolean": "boolean"}
MEDIA_ADVICE = f"A public https:// URL, or the “{HANDLE_PREFIX}…” handle of an upload or a result."


def input_schema(spec: ModelSpec) -> dict[str, Any]:
    """A nested field has its dotted name, which `input` takes as well as the nested form."""
    return _given(
        type="object",
        properties={field.name: _schema_of(field) for field in spec.fields},
        required=[field.name for field in spec.fields if field.required],
        anyOf=[{"required": [name]} for name in spec.sources] or None,
    )


def _schema_of(field: Field) -> dict[str, Any]:
    value = _given(
        type=JSON_TYPES.get(field.type),
        enum=list(field.options) or None,
        minimum=field.minimum,
        maximum=field.maximum,
        maxLength=field.max_length if field.type == "text" else None,
    )
    description = " ".join(filter(None, [f"{field.label}.", field.help, MEDIA_ADVICE if field.type == "media" else ""]))
    if field.many:
        return _given(type="array", items=value, minItems=1, maxItems=field.max_count, description=description)
    return value | {"description": description}


def _given(**keywords: object) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}
