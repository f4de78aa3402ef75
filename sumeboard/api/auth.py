from django.http import HttpRequest
from ninja.security import HttpBearer

from sumeboard.accounts.actions.tokens import authenticate_token
from sumeboard.accounts.actor import Actor


class ApiRequest(HttpRequest):
    """A request as an operation sees it."""

    auth: Actor


class BearerToken(HttpBearer):
    openapi_description = "A token from `sumeboard token USERNAME`, or from Tokens in admin."

    def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        return authenticate_token(token)
