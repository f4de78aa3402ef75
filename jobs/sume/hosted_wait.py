"""Sume's hosted MCP tool `jobs_wait`. Its argument names and result are unpublished, so both are read with care.

Importing `mcp` is slow, so only `upstream.hosted_wait` imports this module, when asked.
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from typing import Any, Self, TypeVar

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import INVALID_PARAMS, METHOD_NOT_FOUND, CallToolResult, TextContent

from jobs.sume.client import REQUEST_SECONDS
from jobs.sume.errors import UNKNOWN_JOB, OutcomeUnknown, Refused, SumeError, classify
from jobs.sume.values import IDS_PER_WAIT, RemoteJob
from jobs.sume.wire import Wire

T = TypeVar("T")

TOOL = "jobs_wait"
# Below our own timeout, which Sume would take for a canceled wait.
WAIT_SECONDS = REQUEST_SECONDS - 5
GLANCE_SECONDS = 0.1
MOST_TOOL_PAGES = 20

tls_context = cache(httpx2.create_ssl_context)


@dataclass(frozen=True)
class Arguments:
    """How the tool wants to be called."""

    ids_name: str
    others: dict[str, Any]

    @classmethod
    def fitting(cls, schema: Wire) -> Self:
        ids_name, timeout, mode = "", {}, {}
        for name in schema["properties"].raw:
            member, words = schema["properties"][name], name.lower()
            for form in [member, *(member.items("anyOf") or member.items("oneOf") or [])]:
                kind, choices = str(form.raw.get("type")), form.raw.get("enum")
                if "array" in kind and ("job" in words or words == "ids"):
                    ids_name = ids_name or (name if (form.count("maxItems") or IDS_PER_WAIT) >= IDS_PER_WAIT else "")
                elif ("integer" in kind or "number" in kind) and ("timeout" in words or "wait" in words):
                    wanted = WAIT_SECONDS * (1000 if words.endswith("ms") or "milli" in words else 1)
                    if (form.count("minimum") or 0) <= wanted:
                        timeout = {name: min(wanted, form.count("maximum") or wanted)}
                elif isinstance(choices, list) and "wait" in words and ("any" in choices or "all" in choices):
                    mode = {name: "any" if "any" in choices else "all"}
        if not ids_name:
            raise _unfitting(f"takes no list of {IDS_PER_WAIT} job ids")
        if not timeout:
            raise _unfitting(f"takes no timeout of {WAIT_SECONDS} s")
        if unknown := set(schema.raw.get("required") or ()) - {ids_name, *timeout, *mode}:
            raise _unfitting(f"requires {', '.join(sorted(unknown))}")
        return cls(ids_name, timeout | mode)


class HostedWait:
    """Raises Refused or Blocked if the tool cannot be used, and another SumeError if one attempt failed."""

    def __init__(self, url: str, api_key: str, transport: httpx2.AsyncBaseTransport | None = None) -> None:
        self._url = url
        self._api_key = api_key
        self._transport = transport
        self._arguments: Arguments | None = None

    def check(self) -> None:
        self._connected(self._read_schema, threading.Event())

    def wait(self, ids: Collection[str], stop: threading.Event) -> set[str] | None:
        """Those of `ids` that have ended, or None if Sume did not say which. Empty after a time-out or `stop`."""

        async def call(client: Client) -> CallToolResult:
            arguments = self._arguments or await self._read_schema(client)
            return await client.call_tool(TOOL, {arguments.ids_name: list(ids), **arguments.others})

        if (result := self._connected(call, stop)) is None:
            return set()
        text = next((part.text for part in result.content if isinstance(part, TextContent)), "")
        answer = Wire(result.structured_content) or Wire.decode(text.encode(errors="replace"))
        if result.is_error:
            raise self._tool_error(answer["error"] or answer)
        ended = set(_ended_in(answer.raw)).intersection(ids)
        return ended if ended or (answer["data"] or answer).flag("timed_out") else None

    async def _read_schema(self, client: Client) -> Arguments:
        cursor = None
        for _ in range(MOST_TOOL_PAGES):
            page = await client.list_tools(cursor=cursor)
            if tool := next((tool for tool in page.tools if tool.name == TOOL), None):
                self._arguments = Arguments.fitting(Wire(tool.input_schema))
                return self._arguments
            if not (cursor := page.next_cursor):
                break
        raise _unfitting("is not among the tools at this address")

    def _connected(self, errand: Callable[[Client], Awaitable[T]], stop: threading.Event) -> T | None:
        async def until_stopped() -> T | None:
            task, deadline = asyncio.create_task(self._in_session(errand)), time.monotonic() + REQUEST_SECONDS
            while not (await asyncio.wait([task], timeout=GLANCE_SECONDS))[0]:
                if stop.is_set():
                    return None
                if time.monotonic() > deadline:
                    raise OutcomeUnknown("timeout", "Sume did not answer in time.")
            return task.result()

        return asyncio.run(until_stopped())

    async def _in_session(self, errand: Callable[[Client], Awaitable[T]]) -> T:
        refusal: SumeError | None = None

        async def note_refusal(response: httpx2.Response) -> None:
            """The MCP client keeps HTTP statuses to itself."""
            nonlocal refusal
            if response.request.method == "POST":
                refusal = None if response.is_success else await self._http_error(response)

        http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self._api_key}", "User-Agent": "Sumeboard"},
            timeout=REQUEST_SECONDS,
            verify=tls_context(),
            trust_env=self._url.startswith("https:"),  # No proxy can reach this machine's loopback.
            event_hooks={"response": [note_refusal]},
            transport=self._transport,
        )
        transport = streamable_http_client(self._url, http_client=http)
        try:
            async with http, Client(transport, validate_tool_results=False) as client:
                return await errand(client)
        # The client raises errors of several libraries, inside groups.
        except Exception as error:
            raise refusal or _cause_of(error) from None

    async def _http_error(self, response: httpx2.Response) -> SumeError:
        if response.is_redirect:
            return _unfitting("has moved to another address")
        error = Wire.decode(await response.aread())["error"]
        return self._classify(response.status_code, error, Wire(dict(response.headers)).number("retry-after"))

    def _tool_error(self, error: Wire) -> SumeError:
        # A job that Sume denies is no fault of the tool's.
        status = None if error.text("code") in UNKNOWN_JOB else error.count("http_status")
        return self._classify(status or HTTPStatus.SERVICE_UNAVAILABLE, error, None)

    def _classify(self, status: int, error: Wire, retry_after: float | None) -> SumeError:
        classified = classify(status, error, retry_after)
        classified.message = classified.message.replace(self._api_key, "[API key]")
        return classified


def _ended_in(value: object) -> Iterator[str]:
    """The ids of whatever looks like an ended job, wherever it lies."""
    if isinstance(value, dict):
        job = RemoteJob.parse_envelope(row := Wire(value), None)
        if row.flag("terminal") or (job.state and job.state.ended):
            yield job.id or row.text("id")
        value = list(value.values())
    if isinstance(value, list):
        for member in value:
            yield from _ended_in(member)


def _cause_of(error: Exception) -> SumeError:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, SumeError):
        return error
    if isinstance(error, MCPError) and error.code in (INVALID_PARAMS, METHOD_NOT_FOUND):
        return _unfitting("was not accepted as Sumeboard calls it")
    return OutcomeUnknown("connection_lost", "Sume's MCP server could not be reached, or its answer was broken.")


def _unfitting(fault: str) -> Refused:
    return Refused("unfitting_tool", f"Sume's {TOOL} {fault}.")
