"""Sends a file from storage that is across a network, so that the browser never gets a link to it."""

import hashlib
import logging
import re
from collections.abc import AsyncIterator, Callable, Mapping
from typing import TypeVar

import anyio
from django.core.files import File
from django.core.files.storage import Storage
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from sumeboard.web.problems import NotFound, Problem, Unavailable

logger = logging.getLogger("jobs")

T = TypeVar("T")

MISSING = "This file is missing from storage. Ask an administrator to restore it from a backup."
CHUNK_BYTES = 256 * 1024
# Any other Range gets the whole file, as HTTP allows.
ONE_RANGE = re.compile(r"bytes=(?:([0-9]{1,18})-([0-9]{0,18})|-([0-9]{1,18}))")
# Threads of its own, so that storage that hangs holds up only files.
THREADS = anyio.CapacityLimiter(32)


class RelayedFile:
    """An ASGI response. It uses a thread only while a chunk is being fetched, so a stalled download holds none."""

    def __init__(self, storage: Storage, name: str, headers: Mapping[str, str]) -> None:
        self.storage = storage
        self.name = name
        self.headers = {**headers, "Accept-Ranges": "bytes", "ETag": etag_of(name)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            file = await _on_a_thread(lambda: self.storage.open(self.name))
        except FileNotFoundError:
            await _refusal(NotFound(MISSING))(scope, receive, send)
        except OSError as error:
            logger.warning("A file could not be read: %s", error.strerror)
            await _refusal(Unavailable("File storage is not answering. Try again shortly."))(scope, receive, send)
        else:
            with file:
                await self._response(file, scope)(scope, receive, send)

    def _response(self, file: File[bytes], scope: Scope) -> Response:
        asked, size = Headers(scope=scope), file.size
        is_same_file = asked.get("if-range") in (None, self.headers["ETag"])
        span = _span(asked.get("range", ""), size) if is_same_file else None
        if span is None:
            span, status, headers = range(size), 200, {}
        elif span:
            status, headers = 206, {"Content-Range": f"bytes {span[0]}-{span[-1]}/{size}"}
        else:
            return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
        headers |= self.headers | {"Content-Length": str(len(span))}
        return StreamingResponse(_chunks(file, range(0) if scope["method"] == "HEAD" else span), status, headers)


def etag_of(name: str) -> str:
    """What is stored under a name never changes."""
    return f'"{hashlib.sha256(name.encode()).hexdigest()}"'


def _span(header: str, size: int) -> range | None:
    """The bytes that a Range header asks for and the file has."""
    if not (match := ONE_RANGE.fullmatch(header)):
        return None
    first, last, from_the_end = match.groups()
    if from_the_end:
        return range(max(size - int(from_the_end), 0), size)
    return range(size)[int(first) : int(last) + 1 if last else None]


async def _chunks(file: File[bytes], span: range) -> AsyncIterator[bytes]:
    file.seek(span.start)
    for start in span[::CHUNK_BYTES]:
        yield await _on_a_thread(file.read, min(CHUNK_BYTES, span.stop - start))


async def _on_a_thread(work: Callable[..., T], *args: object) -> T:
    return await anyio.to_thread.run_sync(work, *args, limiter=THREADS)


def _refusal(problem: Problem) -> Response:
    return JSONResponse({"error": {"code": problem.code, "message": problem.message}}, problem.status)
