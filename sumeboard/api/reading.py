"""What is refused in any request, so that no operation has to think of it."""

import math
import tempfile
import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from ninja import Schema
from ninja.parser import Parser

from jobs.actions.validate import UNSTORABLE
from sumeboard.api.errors import field_name
from sumeboard.library.request_size import MOST_REQUEST_BYTES, check_length
from sumeboard.web.problems import Invalid

DEEPEST = 32
CHUNK_BYTES = 64 * 1024


class StrictParser(Parser):
    """Lets through only what every database can store and every JSON reader can read back."""

    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body = super().parse_body(request)
        _require_storable(body)
        return body

    def parse_querydict(
        self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest
    ) -> dict[str, Any]:
        values = super().parse_querydict(data, list_fields, request)
        _require_storable(values)
        for name, given in data.lists():
            if len(given) > 1 and name not in list_fields:
                raise Invalid({field_name([name]): "Give this only once."})
        return values


def refuse_unknown_query(operation: Callable[..., Any]) -> Callable[..., Any]:
    """A misspelt filter must not pass for no filter."""

    @wraps(operation)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        known = set[str]()
        for name, value in arguments.items():
            known.update(type(value).model_fields if isinstance(value, Schema) else [name])
        if unknown := request.GET.keys() - known:
            raise Invalid({field_name([min(unknown)]): "This call takes no such query parameter."})
        return operation(request, **arguments)

    return checked


def measure_body(request: HttpRequest) -> None:
    """Call it before anything reads the body. Django limits JSON itself, but would write any form to disk."""
    is_form = request.content_type == "multipart/form-data"
    if "Transfer-Encoding" in request.headers:
        _collect_chunks(request, MOST_REQUEST_BYTES if is_form else settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if is_form:
        check_length(request)


def _collect_chunks(request: HttpRequest, limit: int) -> None:
    """Django takes a body with no length for an empty one. Just past `limit` is enough to have it refused."""
    body = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(request, body.close)
    while body.tell() <= limit and (chunk := request.META["wsgi.input"].read(CHUNK_BYTES)):
        body.write(chunk)
    request.META["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)
    request._stream = body


def _require_storable(value: object, *path: str | int) -> None:
    if len(path) > DEEPEST:
        raise Invalid({_named(path).partition(".")[0]: f"Nest at most {DEEPEST} levels deep."})
    match value:
        case str() if UNSTORABLE.search(value):
            raise Invalid({_named(path): "Remove the NUL or broken Unicode character."})
        case float() if not math.isfinite(value):
            raise Invalid({_named(path): "Give a finite number."})
        case list():
            for position, item in enumerate(value):
                _require_storable(item, *path, position)
        case dict():
            for name, item in value.items():
                _require_storable(name, *path, name)
                _require_storable(item, *path, name)


def _named(path: tuple[str | int, ...]) -> str:
    """As the actions name a model's field: without `input`, as in `jobs.3.prompt`."""
    return field_name([*(part for part in path[:-1] if part != "input"), *path[-1:]]) or "body"
