"""The OpenAPI document: ninja's own, with what it cannot tell from the operations."""

from functools import cached_property
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from sumeboard.api.errors import MEANINGS

HEADERS = {
    401: {"WWW-Authenticate": {"required": True, "schema": {"type": "string", "enum": ["Bearer"]}}},
    429: {"Retry-After": {"required": True, "description": "Seconds.", "schema": {"type": "integer", "minimum": 1}}},
    503: {"Retry-After": {"description": "Seconds, where known.", "schema": {"type": "integer", "minimum": 1}}},
}


def sends(*content_types: str, statuses: tuple[int, ...] = (200,)) -> dict[str, Any]:
    """For the `openapi_extra` of an operation that answers with a file."""
    content = {content_type: {"schema": {"type": "string", "format": "binary"}} for content_type in content_types}
    return {"responses": {status: {"content": content} for status in statuses}}


class DocumentedAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods after these."""
        return operation.view_func.__name__

    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        return self._document

    @cached_property
    def _document(self) -> OpenAPISchema:
        """Made once, because that is slow and anyone may ask."""
        document = super().get_openapi_schema()
        document["components"]["responses"] = {f"Refused{status}": _refusal(status) for status in MEANINGS}
        for methods in document["paths"].values():
            for operation in methods.values():
                _finish(operation)
        return document


def _finish(operation: dict[str, Any]) -> None:
    responses = operation["responses"]
    for status in MEANINGS.keys() & responses.keys():
        if responses[status]["content"].keys() == {"application/json"}:
            responses[status] = {"$ref": f"#/components/responses/Refused{status}"}
    operation["responses"] = dict(sorted(responses.items()))
    for parameter in operation["parameters"]:
        parameter["schema"] = _never_null(parameter["schema"])


def _never_null(schema: dict[str, Any]) -> dict[str, Any]:
    """A parameter can be left out, but has no way to be null."""
    match schema:
        case {"anyOf": [dict() as only, {"type": "null"}], **rest}:
            return only | {name: value for name, value in rest.items() if value is not None}
    return schema


def _refusal(status: int) -> dict[str, Any]:
    meaning, code, message = MEANINGS[status]
    body = {
        "schema": {"$ref": "#/components/schemas/Refusal"},
        "example": {"error": {"code": code, "message": message}},
    }
    return {"description": meaning, "headers": HEADERS.get(status, {}), "content": {"application/json": body}}
