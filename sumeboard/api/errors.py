"""Every refusal, whoever makes it, has one shape: `{"error": {"code", "message", "fields"?}}`."""

import logging
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from jobs.actions.validate import UNSTORABLE
from sumeboard.accounts import bearers
from sumeboard.web.problems import Invalid, NotFound, Problem, fault_of

logger = logging.getLogger(__name__)

MAX_FAULTS = 50
MAX_SHOWN_NAME = 100


class Error(BaseModel):
    code: str = Field(description="Stable, so branch on this.")
    message: str
    fields: dict[str, str] = Field(default_factory=dict, description="What is wrong with each field, where it applies.")


class Refusal(BaseModel):
    error: Error


# For each status: what it means, and a code and message as an example.
MEANINGS = {
    400: ("Malformed JSON, or no `Idempotency-Key`.", "malformed_json", "The body is not valid JSON."),
    401: ("The token is missing, wrong, expired or revoked.", "unauthorized", "Send a working token."),
    403: ("Your role or your token does not allow it.", "read_only_token", "This token may only read."),
    404: ("It does not exist, or is not yours to see.", "not_found", "There is no such job."),
    409: ("It conflicts with a key, a limit, a budget or the state of things.", "too_late", "Too late to cancel."),
    413: ("The body is over the limit.", "body_too_large", "The body is too large."),
    422: ("Bad input. Nothing was stored.", "invalid_input", "model: Sume has no such model."),
    429: ("The token is over its rate limit. Nothing was done.", "rate_limited", "Send this one again in 12 s."),
    500: ("Sumeboard failed. Try again, with the same key.", "internal_error", "Sumeboard failed."),
    503: ("Something that it needs is down. Try again, with the same key.", "unavailable", "Try again shortly."),
}
# For an operation's `response`, so that OpenAPI describes its refusals.
REFUSALS: dict[object, type[BaseModel]] = {frozenset(MEANINGS): Refusal}


class WrongMethod(Problem):
    status = 405
    code = "method_not_allowed"


class BodyTooLarge(Problem):
    status = 413
    code = "body_too_large"


def refuse(problem: Problem) -> HttpResponse:
    error = Error(code=problem.code, message=problem.message, fields=problem.fields).model_dump(exclude_defaults=True)
    return JsonResponse({"error": error}, status=problem.status, headers=bearers.headers_of(problem))


def present(request: HttpRequest, exception: object) -> HttpResponse:
    """The answer to any exception that an operation raised."""
    if not (problem := _problem_in(exception)):
        logger.exception("%s %s failed", request.method, request.path)
    return refuse(problem or fault_of(sys.exception()))


def _problem_in(exception: object) -> Problem | None:
    match exception:
        case Problem():
            return exception
        case ValidationError():
            return Invalid({_field_at(error["loc"]): f"{error['msg']}." for error in exception.errors[:MAX_FAULTS]})
        case AuthenticationError():
            return bearers.Unauthorized(bearers.SEND_A_TOKEN)
        case HttpError(__cause__=Problem() as problem):  # How ninja reports its parser's failure.
            return problem
        case HttpError(__cause__=ValueError() | RecursionError() as cause):
            return Problem("The body is not valid JSON.", code="malformed_json", fields={"body": str(cause)})
        case RequestDataTooBig():
            fault = f"Send at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
            return BodyTooLarge(f"The body is too large. {fault}", fields={"body": fault})
        case SuspiciousOperation() | BadRequest() | MultiPartParserError():
            return Problem("The request's headers, query or form could not be read.")
    return None


def field_name(path: Iterable[str | int]) -> str:
    """Safe to repeat, whatever the caller wrote."""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", ".".join(map(str, path))[:MAX_SHOWN_NAME])


def _field_at(location: tuple[str | int, ...]) -> str:
    """`("body", "argument", "jobs", 0, "model")` is `jobs.0.model`, and `("query", "limit")` is `limit`."""
    source, *path = location
    # A body's path starts with the operation's argument. Other sources are flat, so their last name is the field.
    names = path[1:] if source == "body" else [part for part in path if isinstance(part, str)][-1:]
    return field_name(names) or str(source)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return refuse(NotFound("The API has no such route. They are listed at /api/v1/docs."))


def explain_wrong_method(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """ninja answers a wrong method in plain text."""

    @wraps(view)
    def explained(request: HttpRequest, **path: Any) -> HttpResponse:
        response = view(request, **path)
        if isinstance(response, HttpResponseNotAllowed):
            allowed = response["Allow"]
            response = refuse(WrongMethod(f"This route takes {allowed}."))
            response["Allow"] = allowed
        return response

    return explained
