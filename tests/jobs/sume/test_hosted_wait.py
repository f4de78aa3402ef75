"""The hosted wait against servers on the official SDK, whose names and shapes are not the sandbox's."""

import asyncio
import socket
import threading
from contextlib import contextmanager
from typing import Literal

import httpx2
import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer

from jobs.sume import Refused
from jobs.sume.client import REQUEST_SECONDS
from jobs.sume.hosted_wait import WAIT_SECONDS, Arguments, HostedWait
from jobs.sume.wire import Wire

IDS = {"type": "array"}
SECONDS = {"type": "integer"}


@contextmanager
def hosting(tool):
    tools = MCPServer("sume", log_level="WARNING")
    tools.add_tool(tool, name="jobs_wait")
    server = uvicorn.Server(uvicorn.Config(tools.streamable_http_app(), log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield HostedWait(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", "sume_live_key")
        finally:
            server.should_exit = True
            thread.join()


def test_argument_names_come_from_the_schema():
    calls = []

    def tool(ids: list[str] | None = None, wait_for: Literal["all", "any"] = "all", timeoutMs: int = 50_000):
        calls.append((ids, wait_for, timeoutMs))
        return {"data": {"items": [{"id": "a", "status": "IN_PROGRESS"}, {"job": {"id": "b", "status": "failed"}}]}}

    with hosting(tool) as hosted:
        assert hosted.wait(["a", "b"], threading.Event()) == {"b"}
    assert calls == [(["a", "b"], "any", WAIT_SECONDS * 1000)]
    assert WAIT_SECONDS < REQUEST_SECONDS


def test_a_wait_that_is_stopped_returns_with_no_news():
    stop = threading.Event()

    async def tool(job_ids: list[str], timeout_seconds: int):
        stop.set()
        await asyncio.Event().wait()

    with hosting(tool) as hosted:
        assert hosted.wait(["a"], stop) == set()


def test_the_key_does_not_follow_a_redirect_elsewhere():
    asked = set()

    def redirect(request):
        asked.add(str(request.url))
        return httpx2.Response(307, headers={"location": "http://elsewhere.test/mcp"})

    with pytest.raises(Refused, match="moved"):
        HostedWait("https://sume.test/mcp", "sume_live_key", httpx2.MockTransport(redirect)).check()
    assert asked == {"https://sume.test/mcp"}


def test_it_asks_only_for_what_the_schema_offers():
    properties = {"jobIds": IDS, "max_wait": SECONDS | {"maximum": 10}, "wait_for": {"enum": ["all"]}, "results": {}}
    assert Arguments.fitting(Wire({"properties": properties})) == Arguments(
        "jobIds", {"max_wait": 10, "wait_for": "all"}
    )


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ({}, "no list"),
        ({"properties": {"job_ids": IDS | {"maxItems": 5}, "timeout": SECONDS}}, "no list"),
        ({"properties": {"job_ids": IDS}}, "no timeout"),
        ({"properties": {"job_ids": IDS, "timeout": SECONDS | {"minimum": 50}}}, "no timeout"),
        ({"properties": {"job_ids": IDS, "timeout": SECONDS}, "required": ["workspace"]}, "requires workspace"),
    ],
)
def test_a_schema_that_does_not_fit_says_why(schema, reason):
    with pytest.raises(Refused, match=reason):
        Arguments.fitting(Wire(schema))
