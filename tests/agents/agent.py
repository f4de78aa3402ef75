"""The official MCP client, driven from ordinary synchronous tests."""

import json
import uuid
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.site import COMMAND


def scene(prompt, **inputs):
    return {"model": "aurora-2", "input": {"prompt": prompt, **inputs}}


def error_in(result):
    assert result.is_error, result
    return json.loads(result.content[0].text)["error"]


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, **arguments):
        """A future of the raw result. Canceling it cancels the call."""
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        result = self.start(tool, **arguments).result()
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, **arguments):
        return error_in(self.start(tool, **arguments).result())

    def generate(self, prompt, **inputs):
        return self.call("generate", **scene(prompt, **inputs), idempotency_key=uuid.uuid4().hex)["id"]


@contextmanager
def _connected(connection):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        yield Agent(portal, client)


def over_http(url, token, *, mode="auto", transport=None):
    @asynccontextmanager
    async def connect():
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=70, trust_env=False, transport=transport) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode) as client,
        ):
            yield client

    return _connected(connect())


def over_stdio(site, token):
    env = site.env | {"SUMEBOARD_TOKEN": token}
    return _connected(Client(StdioServerParameters(command=COMMAND, args=["mcp"], env=env, cwd=site.folder)))
