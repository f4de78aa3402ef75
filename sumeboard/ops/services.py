"""The processes that `up` runs, and how each shows that it is working."""

import contextlib
import http.client
import logging
import os
import signal
import socket
import threading
import time
from functools import partial
from urllib.parse import urlsplit

import uvicorn
from django.conf import settings
from django.db import Error as DatabaseFault
from django.db import close_old_connections
from django.urls import get_resolver
from django_q.cluster import Cluster
from django_q.conf import Conf
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jobs import upstream
from jobs.actions import wait
from jobs.engine import workers
from jobs.models import Heartbeat
from sumeboard import data_folder
from sumeboard.ops.addresses import local_address
from sumeboard.ops.preparation import file_lock
from sumeboard.ops.supervisor import Lifeline, Service

logger = logging.getLogger(__name__)

PROOFS_PER_PATIENCE = 6
STARTING_POLL_SECONDS = 0.1
WATCHDOG_SECONDS = 1


def web(listener: socket.socket) -> Service:
    from sumeboard.asgi import application  # Indexes the static files, so not before they are collected.

    get_resolver().check()  # Loads every view now, so that children start warm and share the memory.
    return Service("web server", partial(_serve_web, application, listener), _server_patience())


def cluster(queue: str) -> Service:
    if settings.SUME_MCP_URL:
        upstream.hosted_wait()  # Imports mcp now, so that the workers share its memory.
    return Service(f"{queue} cluster", partial(_run_cluster, queue), settings.WORKER_PATIENCE_SECONDS)


def sandbox() -> Service:
    if not data_folder.port_is_free(_sandbox_port()):
        with contextlib.suppress(BlockingIOError), file_lock(settings.DATA_DIR / "sandbox.lock", wait=False):
            # No sandbox of ours is running, so another program has taken the port.
            (settings.DATA_DIR / data_folder.SANDBOX_PORT_FILE).unlink()
            settings.SUME_API_BASE_URL = data_folder.sandbox_url(settings.DATA_DIR)
            settings.SUME_MCP_URL = settings.SUME_MCP_URL and f"{settings.SUME_API_BASE_URL}/mcp"
    return Service("sandbox", _serve_sandbox, _server_patience(), stops_last=True)


def _server_patience() -> float:
    """Less than a cluster's: a server that froze holding SQLite's lock goes before the clusters that it blocks."""
    return settings.WORKER_PATIENCE_SECONDS * 2 / 3


class _WebServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        wait.stopping.set()  # Open waits get an answer, and not a dropped connection.
        await super().shutdown(sockets)


def _serve_web(application: ASGIApp, listener: socket.socket, lifeline: Lifeline) -> None:
    # No access log: links carry tokens.
    config = uvicorn.Config(
        pulsing(application, lifeline),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        # Longer than clients and proxies keep an idle connection, or a request can meet one that is just closing.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    _pulse_while_answering(lifeline, *local_address(listener))
    server = _WebServer(config)
    lifeline.when_cut(lambda: server.handle_exit(signal.SIGTERM, None))
    server.run([listener])


def pulsing(application: ASGIApp, lifeline: Lifeline) -> ASGIApp:
    """On a busy server the probe waits its turn, so any body that is read or answer that is begun counts too."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async def received() -> Message:
            message = await receive()
            if message["type"] == "http.request":
                lifeline.pulse()
            return message

        async def sent(message: Message) -> None:
            if message["type"] == "http.response.start":
                lifeline.pulse()
            await send(message)

        await application(scope, received, sent)

    return app


def _serve_sandbox(lifeline: Lifeline) -> None:
    from sumeboard.sandbox.server import serve

    _pulse_while_answering(lifeline, "127.0.0.1", _sandbox_port())
    lifeline.when_cut(lambda: os.kill(os.getpid(), signal.SIGTERM))
    # Launchers that share a data folder share one sandbox. The others wait here to take over.
    with file_lock(settings.DATA_DIR / "sandbox.lock"):
        serve(_sandbox_port(), settings.DATA_DIR / "sume")


def _sandbox_port() -> int:
    return urlsplit(settings.SUME_API_BASE_URL).port or 0


def _pulse_while_answering(lifeline: Lifeline, host: str, port: int) -> None:
    def probe() -> None:
        pause = STARTING_POLL_SECONDS
        while not lifeline.is_cut(wait=pause):
            connection = http.client.HTTPConnection(host, port, timeout=_server_patience())
            with contextlib.suppress(OSError, http.client.HTTPException), contextlib.closing(connection):
                # Any answer will do: restarting a server does not cure what else may be unhealthy.
                connection.request("GET", "/healthz", headers={"Host": "localhost"})
                connection.getresponse().read()
                lifeline.pulse()
                pause = settings.WORKER_PATIENCE_SECONDS / PROOFS_PER_PATIENCE

    threading.Thread(target=probe, daemon=True).start()


def _run_cluster(queue: str, lifeline: Lifeline) -> None:
    name = os.environ["SUMEBOARD_WORKER_NAME"] = f"{socket.gethostname()[:40]}:{os.getpid()}"
    # django-q2 picks its ALT_CLUSTERS entry on import, which was before the fork.
    Conf.CLUSTER_NAME = queue
    for option, value in settings.Q_CLUSTER["ALT_CLUSTERS"].get(queue, {}).items():
        setattr(Conf, option.upper(), value)

    running = Cluster()
    running.start()
    # Its own handlers would wait for tasks that were never told to stop. Dying is safe, and we are replaced.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    lifeline.when_cut(workers.request_stop)
    _pulse_while_beating(lifeline, queue, name)
    running.stop()
    Heartbeat.objects.filter(name=name).delete()  # So that /healthz says so at once.


def _pulse_while_beating(lifeline: Lifeline, queue: str, name: str) -> None:
    """A live process proves nothing, as one killed worker can wedge the rest. Only a task that ran does."""
    seen, ask_at, pause = None, 0.0, STARTING_POLL_SECONDS
    while not lifeline.is_cut(wait=pause):
        try:
            if queue == Conf.PREFIX:
                workers.watchdog()
            if time.monotonic() < ask_at:
                continue
            if (beat := workers.last_heartbeat(queue, name)) == seen:
                workers.request_heartbeat(queue)
                continue
        except DatabaseFault as fault:
            logger.warning("The %s cluster cannot use the database: %s", queue, fault)
            close_old_connections()
            pause = WATCHDOG_SECONDS
            continue
        lifeline.pulse()
        seen, pause = beat, WATCHDOG_SECONDS
        ask_at = time.monotonic() + settings.WORKER_PATIENCE_SECONDS / PROOFS_PER_PATIENCE - WATCHDOG_SECONDS
