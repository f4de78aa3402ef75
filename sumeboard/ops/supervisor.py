"""Keeps child processes running, and takes them along when it goes.

Each child leads a process group and holds one end of a socket pair, its lifeline. It sends a pulse down the line
whenever it has shown itself to be working; a child that exits or falls silent is killed with its group and replaced.
The line closing is the order to stop, and the kernel gives that order for a supervisor that was killed.

The supervisor has one thread and never touches the database or the network, so it forks safely, and nothing that a
frozen child holds can stall it.
"""

import contextlib
import logging
import os
import select
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NoReturn

logger = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 7  # A slice drains for 5, and everything must be gone in 10.
LONGEST_BACKOFF_SECONDS = 10
TICK_SECONDS = 0.25


class Lifeline:
    """The child's end."""

    def __init__(self, line: socket.socket) -> None:
        self._line = line

    def pulse(self) -> None:
        with contextlib.suppress(OSError):
            self._line.send(b".", socket.MSG_DONTWAIT)

    def is_cut(self, *, wait: float | None) -> bool:
        # Nothing is ever sent this way, so readable means closed.
        return bool(select.select([self._line], [], [], wait)[0])

    def when_cut(self, action: Callable[[], object]) -> None:
        def watch() -> None:
            self.is_cut(wait=None)
            action()

        threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class Service:
    name: str
    run: Callable[[Lifeline], None]
    patience: float  # Seconds without a pulse.
    stops_last: bool = False


class Child:
    """The supervisor's view of a service, through all the processes that run it in turn."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.pid: int | None = None
        self.line: socket.socket | None = None
        self.ready = False
        self.heard_at = self.due_at = self.backoff = 0.0

    def start(self, siblings: Sequence["Child"]) -> None:
        self.line, theirs = socket.socketpair()
        self.ready, self.heard_at = False, time.monotonic()
        with theirs:
            self.pid = os.fork()
            if self.pid == 0:
                for sibling in siblings:
                    sibling.cut()
                _become(self.service, Lifeline(theirs))
        # The child does the same; whichever comes first, the group exists before anyone needs it.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.setpgid(self.pid, self.pid)

    def listen(self) -> None:
        with contextlib.suppress(OSError):
            if self.line and self.line.recv(4096, socket.MSG_DONTWAIT):
                self.ready, self.heard_at, self.backoff = True, time.monotonic(), 0

    def has_exited(self) -> bool:
        try:
            return self.pid is None or os.waitpid(self.pid, os.WNOHANG)[0] != 0
        except ChildProcessError:
            return True

    def fault(self) -> str | None:
        if self.has_exited():
            return "stopped"
        if time.monotonic() - self.heard_at > self.service.patience:
            return f"showed no sign of life for {self.service.patience:.0f} s"
        return None

    def cut(self) -> None:
        if self.line:
            self.line.close()
            self.line = None

    def kill(self) -> None:
        if self.pid:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self.pid, 0)
        self.cut()
        self.pid, self.ready = None, False


def supervise(services: Sequence[Service], *, on_ready: Callable[[], None]) -> None:
    """Run `services` until a stop signal. `on_ready` is called once, when all of them have sent a pulse."""
    children = [Child(service) for service in services]
    received: list[int] = []
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda number, frame: received.append(number))
    announced = False
    try:
        while not received:
            for child in children:
                _tend(child, children)
            if not announced and all(child.ready for child in children):
                announced = True
                on_ready()
            time.sleep(TICK_SECONDS)
    finally:
        _stop(children)


def _tend(child: Child, children: Sequence[Child]) -> None:
    child.listen()
    if child.pid and (fault := child.fault()):
        logger.warning("The %s (process %d) %s. Starting another.", child.service.name, child.pid, fault)
        child.kill()
        child.due_at = time.monotonic() + child.backoff
        child.backoff = min(child.backoff * 2 or 1, LONGEST_BACKOFF_SECONDS)
    if not child.pid and time.monotonic() >= child.due_at:
        child.start(children)


def _stop(children: Sequence[Child]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    for last in (False, True):
        stopping = [child for child in children if child.service.stops_last == last]
        for child in stopping:
            child.cut()
        for child in stopping:
            while not child.has_exited() and time.monotonic() < deadline:
                time.sleep(0.05)
            child.kill()


def _become(service: Service, lifeline: Lifeline) -> NoReturn:
    def end_group() -> None:
        time.sleep(GRACE_SECONDS)
        os.killpg(0, signal.SIGKILL)

    try:
        os.setpgid(0, 0)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # A background group may still write to the terminal.
        lifeline.when_cut(end_group)
        # Descendants watch too, in case this process is killed together with the supervisor.
        os.register_at_fork(after_in_child=lambda: lifeline.when_cut(end_group))
        service.run(lifeline)
    except Exception:
        logger.exception("The %s failed.", service.name)
    finally:
        os._exit(0)
