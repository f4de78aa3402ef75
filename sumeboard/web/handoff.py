"""Lets a Django view decide, and the event loop do the slow part.

Django runs on a few threads, which a stalled download or a long wait would use up. Such a view checks who is asking
and returns a `HandOff`; its thread and database connection are then free while the ASGI response runs.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

SCOPE_KEY = "sumeboard.hand_off"


class HandOff(HttpResponse):
    """Stands in for `response`, which gains the headers that middleware sets on this one."""

    def __init__(self, request: HttpRequest, response: ASGIApp) -> None:
        super().__init__()
        self.response = response
        request.META.get("asgi.scope", {})[SCOPE_KEY] = response
        if request.resolver_match:
            request.resolver_match.tried = None  # For Django's debug page, and half of what an open wait would hold.


class HandOffMiddleware:
    def __init__(self, django: ASGIApp) -> None:
        self.django = django

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        inherited: list[tuple[bytes, bytes]] = []

        async def from_django(message: Message) -> None:
            if SCOPE_KEY in scope:
                inherited.extend(message.get("headers", []))
            else:
                await send(message)

        async def from_successor(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = {name for name, _ in message["headers"]} | {b"content-length", b"content-type"}
                message["headers"] = [*message["headers"], *(pair for pair in inherited if pair[0].lower() not in own)]
            await send(message)

        await self.django(scope, receive, from_django)
        if successor := scope.get(SCOPE_KEY):
            await successor(scope, receive, from_successor)


@contextmanager
def hang_up_of(receive: Receive) -> Iterator[asyncio.Future[None]]:
    """A future that is done when the caller disconnects. Read the request's body first."""

    async def listen() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    listening = asyncio.create_task(listen())
    try:
        yield listening
    finally:
        listening.cancel()
