from django.http import HttpRequest
from ninja.security import HttpBearer

from sumeboard.accounts import bearers
from sumeboard.accounts.actor import Actor
from sumeboard.api.reading import measure_body

READING_METHODS = {"GET", "HEAD"}
# Operations that change nothing, and are POSTs only because they take a body.
READING_POSTS = {"wait_for_jobs"}


class ApiRequest(HttpRequest):
    """A request as an operation sees it."""

    auth: Actor


class BearerToken(HttpBearer):
    openapi_description = "A token from the Tokens page, or from `sumeboard token USERNAME`."

    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        actor = bearers.admit(token)
        if not _only_reads(request):
            bearers.require_writer(actor)
        # Here, so that nobody without a token has a body read.
        measure_body(request)
        return actor


def _only_reads(request: HttpRequest) -> bool:
    operation = request.resolver_match and request.resolver_match.url_name
    return request.method in READING_METHODS or operation in READING_POSTS
