"""Streamable HTTP with no sessions, so that any web process can answer any request, also after a restart."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from mcp.server.transport_security import (
    DEFAULT_MAX_REQUEST_BODY_SIZE,
    RequestBodyLimitMiddleware,
    TransportSecuritySettings,
)
from pydantic_core import from_json
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from jobs.actions.wait import HangUp
from sumeboard.accounts.actor import Actor
from sumeboard.agents import callers
from sumeboard.agents.server import Server
from sumeboard.web.handoff import hang_up_of

server = Server()
_open_calls: dict[HangUp, tuple[Actor, str | int]] = {}


@dataclass(frozen=True)
class Exchange:
    """One request, from an actor whom the view has admitted."""

    actor: Actor
    site_url: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            await RequestBodyLimitMiddleware(self._serve, DEFAULT_MAX_REQUEST_BODY_SIZE)(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = await Request(scope, receive).body()

        # The manager lasts for this request alone, so it needs no lifespan from the web server. Only making an app
        # makes one, but the app is let go, since its layers would add to every open wait.
        security = TransportSecuritySettings(validate_host=False, allowed_origins=[self.site_url])
        server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)
        manager = server.session_manager
        with hang_up_of(receive) as left, self._cancelable(body, left) as hang_up:
            callers.current.set(callers.Caller(self.actor, self.site_url, hang_up))
            async with manager.run():
                await manager.handle_request(scope, _replaying(body, left), send)

    @contextmanager
    def _cancelable(self, body: bytes, left: HangUp) -> Iterator[HangUp]:
        """Before the 2026 protocol a cancel is a request of its own, which the SDK cannot match without a session."""
        hang_up: HangUp = asyncio.Future()
        left.add_done_callback(lambda _: hang_up.cancel())
        with suppress(ValueError):  # The SDK answers what is not JSON.
            match from_json(body):
                case {"method": "tools/call", "id": str() | int() as call_id}:
                    _open_calls[hang_up] = self.actor, call_id
                case {"method": "notifications/cancelled", "params": {"requestId": call_id}}:
                    self._cancel(call_id)
        try:
            yield hang_up
        finally:
            _open_calls.pop(hang_up, None)

    def _cancel(self, call_id: object) -> None:
        meant = [hang_up for hang_up, call in _open_calls.items() if call == (self.actor, call_id)]
        # Agents that share a token may use the same id. Their waits are then left to run out.
        if len(meant) == 1:
            meant[0].cancel()


def _replaying(body: bytes, left: HangUp) -> Receive:
    """The body once, and then nothing until the caller has left."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        if unread:
            return unread.pop()
        await asyncio.wait([left])
        return {"type": "http.disconnect"}

    return receive
