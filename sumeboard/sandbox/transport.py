"""The sandbox as an httpx transport: the server's answers, with no socket and no waiting."""

from collections.abc import Callable, Iterator

import httpx

from sumeboard.sandbox.wire import Request, Response

BASE_URL = "http://127.0.0.1:8765"
FAILURES = {"unreachable": httpx.ConnectError, "drop": httpx.RemoteProtocolError, "timeout": httpx.ReadTimeout}


class Transport(httpx.BaseTransport):
    def __init__(self, handle: Callable[[Request], Response]) -> None:
        self._handle = handle

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        origin = f"{url.scheme}://{url.netloc.decode()}"
        answer = self._handle(
            Request(request.method, origin, url.path, dict(url.params), dict(request.headers), request.read())
        )
        if answer.mishap in FAILURES:
            raise FAILURES[answer.mishap](f"Injected fault: {answer.mishap}", request=request)
        headers = answer.headers | {"content-length": str(len(answer.body))}
        return httpx.Response(answer.status, headers=headers, content=_stream(answer))


def _stream(answer: Response) -> Iterator[bytes]:
    yield answer.delivered
    if answer.mishap == "cut":
        raise httpx.RemoteProtocolError("Injected fault: cut")
