"""The sandbox over HTTP, on loopback."""

import asyncio
import logging
import queue
import threading
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect
from starlette.requests import Request as Incoming
from starlette.types import Receive, Scope, Send

from sumeboard.sandbox.service import Sandbox
from sumeboard.sandbox.store import Job
from sumeboard.sandbox.wire import Hold, Request

GLANCE_SECONDS = 0.05
LONGEST_SILENCE = 120  # seconds for which a "timeout" fault outwaits its caller

logger = logging.getLogger(__name__)


class Application:
    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        incoming = Incoming(scope, receive)
        try:
            body = await incoming.body()
        except ClientDisconnect:
            return
        origin = str(incoming.base_url).rstrip("/")
        query, headers = dict(incoming.query_params), dict(incoming.headers)
        request = Request(incoming.method, origin, scope["path"], query, headers, body)
        answer = await run_in_threadpool(self.sandbox.handle, request)
        if answer.hold:
            answer.body = await _held(answer.hold, incoming)
        await asyncio.sleep(answer.delay)

        if answer.mishap == "timeout":
            with suppress(TimeoutError):
                await asyncio.wait_for(receive(), LONGEST_SILENCE)  # returns when the caller hangs up
        if answer.mishap in ("unreachable", "drop", "timeout"):
            # ASGI cannot hang up in silence. The nearest is a head that tells nothing, for a body that never comes.
            await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"1")]})
            return
        headers = answer.headers | {"content-length": str(len(answer.body))}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": answer.status, "headers": encoded})
        await send({"type": "http.response.body", "body": answer.delivered, "more_body": answer.mishap == "cut"})


async def _held(hold: Hold, incoming: Incoming) -> bytes:
    with suppress(TimeoutError):
        async with asyncio.timeout(hold.seconds):
            while not (await run_in_threadpool(hold.is_over) or await incoming.is_disconnected()):
                await asyncio.sleep(GLANCE_SECONDS)
    return await run_in_threadpool(hold.body)


def _draw_ahead(sandbox: Sandbox) -> None:
    """Draw each job while it "renders", so that no read has to wait for its files."""
    accepted: queue.SimpleQueue[Job] = queue.SimpleQueue()
    sandbox.on_accept = accepted.put

    def draw() -> None:
        while job := accepted.get():
            try:
                sandbox.files.draw(job)
            except Exception:
                logger.exception("Could not draw %s", job.id)

    threading.Thread(target=draw, name="draw-ahead", daemon=True).start()


def serve(port: int, folder: Path) -> None:
    sandbox = Sandbox(folder)
    _draw_ahead(sandbox)
    # Faults hang up on purpose, which uvicorn would report.
    logging.getLogger("uvicorn.error").addFilter(lambda record: "without completing" not in record.getMessage())
    uvicorn.run(
        Application(sandbox),
        host="127.0.0.1",
        port=port,
        log_level="warning",
        lifespan="off",
        ws="none",
        timeout_keep_alive=75,  # longer than a client keeps an idle connection, so a send never meets a closing one
        timeout_graceful_shutdown=1,
    )
