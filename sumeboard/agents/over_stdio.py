"""For desktop clients, which start `sumeboard mcp` themselves. It uses the site's database directly."""

import asyncio
import signal

from django.conf import settings

from jobs.actions import wait
from sumeboard import data_folder
from sumeboard.accounts import bearers
from sumeboard.agents import callers
from sumeboard.agents.server import Server

ANSWERING_SECONDS = 0.5


class StdioServer(Server):
    def __init__(self, secret: str) -> None:
        super().__init__()
        self.secret = secret

    async def identify(self) -> callers.Caller:
        """For each call, because the process outlives changes to its token and to the site's address."""

        def admit() -> callers.Caller:
            actor = bearers.admit(self.secret, advice="This token has been revoked, or has expired.")
            return callers.Caller(actor, settings.PUBLIC_URL or data_folder.site_url(settings.DATA_DIR))

        return await wait.in_database_thread(admit)

    async def run_stdio_async(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, _stop, number)
        await super().run_stdio_async()


def _stop(number: int) -> None:
    """Answer the open waits, then die of the signal: the thread that reads stdin cannot be stopped."""
    wait.stopping.set()
    signal.signal(number, signal.SIG_DFL)
    asyncio.get_running_loop().call_later(ANSWERING_SECONDS, signal.raise_signal, number)
