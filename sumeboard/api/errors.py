"""Every refusal, whoever makes it, has one shape: `{"error": {"code", "message", "fields"?}}`."""

import logging
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from sumeboard.web.problems import Invalid, Problem

logger = logging.getLogger(__name__)

MAX_FAULTS = 50
MAX_SHOWN_NAME = 100


class Error(BaseModel):
    code: str = Field(description="Stable, so branch on this.")
    message: str
    fields: dict[str, str] = Field(default_factory=dict, description="What is wrong with each field, where it applies.")


class Refusal(BaseModel):
    error: Error


# For an operation's `response`, so that OpenAPI describes its refusals.
REFUSALS: dict[object, type[BaseModel]] = {frozenset({400, 401, 403, 404, 409, 413, 422}): Refusal}


def refuse(status: int, code: str, message: str, fields: Mapping[str, str] | None = None) -> HttpResponse:
    error: dict[str, object] = {"code": code, "message": message}
    return JsonResponse({"error": error | ({"fields": fields} if fields else {})}, status=status)


def present(request: HttpRequest, exception: object) -> HttpResponse:
    """The answer to any exception that an operation raised."""
    match exception:
        case Problem():
            return refuse(exception.status, exception.code, exception.message, exception.fields)
        case ValidationError():
            faults = {_field_name(error["loc"]): f"{error['msg']}." for error in exception.errors[:MAX_FAULTS]}
            return present(request, Invalid(faults))
        case AuthenticationError():
            response = refuse(401, "unauthorized", "Send a working token as “Authorization: Bearer <token>”.")
            response["WWW-Authenticate"] = "Bearer"
            return response
        case HttpError(__cause__=ValueError() | RecursionError() as cause):  # How ninja reports its parser's failure.
            return refuse(400, "malformed_json", "The body is not valid JSON.", {"body": str(cause)})
        case RequestDataTooBig():
            fault = f"Send at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
            return refuse(413, "body_too_large", f"The body is too large. {fault}", {"body": fault})
        case SuspiciousOperation():
            return refuse(400, "bad_request", "The request's headers or query could not be read.")
    logger.exception("%s %s failed", request.method, request.path)
    return refuse(500, "internal_error", "Sumeboard failed. It is safe to send the same request again, with its key.")


def _field_name(location: tuple[str | int, ...]) -> str:
    """`("body", "argument", "jobs", 0, "model")` is `jobs.0.model`, and `("query", "limit")` is `limit`."""
    source, *path = location
    # A body's path starts with the operation's argument. Other sources are flat, so their last name is the field.
    names = path[1:] if source == "body" else [part for part in path if isinstance(part, str)][-1:]
    return ".".join(map(str, names))[:MAX_SHOWN_NAME] or str(source)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return refuse(404, "not_found", "The API has no such route. They are listed at /api/v1/docs.")


def explain_http_faults(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """ninja answers a wrong method in plain text, and Django takes a chunked body for an empty one."""

    @wraps(view)
    def explained(request: HttpRequest, **path: Any) -> HttpResponse:
        if "Transfer-Encoding" in request.headers:
            return refuse(411, "length_required", "Send the body with a Content-Length, not in chunks.")
        response = view(request, **path)
        if isinstance(response, HttpResponseNotAllowed):
            allowed = response["Allow"]
            response = refuse(405, "method_not_allowed", f"This route takes {allowed}.")
            response["Allow"] = allowed
        return response

    return explained
