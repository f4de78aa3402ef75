"""For desktop clients, which start `sumeboard mcp` themselves. It uses the site's database directly."""

import asyncio
import signal
from typing import Any

from django.conf import settings
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, InputRequiredResult

from jobs.actions import wait
from sumeboard import data_folder
from sumeboard.accounts import bearers
from sumeboard.agents import callers
from sumeboard.agents.server import Server

LONGEST_DRAIN_SECONDS = 3
WRITING_SECONDS = 0.5


class StdioServer(Server):
    def __init__(self, secret: str) -> None:
        super().__init__()
        self.secret = secret
        self._open_calls = 0

    async def identify(self) -> callers.Caller:
        """For each call, because the process outlives changes to its token and to the site's address."""

        def admit() -> callers.Caller:
            actor = bearers.admit(self.secret, advice="This token has been revoked, or has expired.")
            return callers.Caller(actor, settings.PUBLIC_URL or data_folder.site_url(settings.DATA_DIR))

        return await wait.in_database_thread(admit)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        self._open_calls += 1
        try:
            return await super().call_tool(name, arguments, context)
        finally:
            self._open_calls -= 1

    async def run_stdio_async(self) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self._stop, number, LONGEST_DRAIN_SECONDS)
        await super().run_stdio_async()

    def _stop(self, number: int, patience: float) -> None:
        """Answer the open calls, then die of the signal: the thread that reads stdin cannot be stopped."""
        wait.stopping.set()
        signal.signal(number, signal.SIG_DFL)
        loop = asyncio.get_running_loop()
        if self._open_calls and patience > 0:
            loop.call_later(wait.POLL_SECONDS, self._stop, number, patience - wait.POLL_SECONDS)
        else:
            loop.call_later(WRITING_SECONDS, signal.raise_signal, number)
