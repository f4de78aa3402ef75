"""The data folder, and the values that are generated once and kept in it."""

import contextlib
import os
import random
import secrets
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

SANDBOX_PORT_FILE = "sandbox-port"
SITE_URL_FILE = "site-url"
USUAL_SITE_URL = "http://127.0.0.1:8000"
# Below the ports that systems lend to outgoing connections, so that ours is still free after a restart.
SANDBOX_PORTS = range(20_000, 32_000)


def prepare(root: str, *, sandbox: bool) -> Path:
    """The subfolder for practice data or for live data, which only this user may enter."""
    folder = Path(os.path.expanduser(root)).absolute() / ("sandbox" if sandbox else "live")  # noqa: PTH111
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    return _remembered(folder / "secret-key", lambda: secrets.token_urlsafe(48))


def sandbox_url(folder: Path) -> str:
    port = _remembered(folder / SANDBOX_PORT_FILE, _unused_port)
    if not (port.isdecimal() and 0 < int(port) < 2**16):
        raise ImproperlyConfigured(f"{folder / SANDBOX_PORT_FILE} is damaged. Delete it, and a new one is made.")
    return f"http://127.0.0.1:{port}"


def record_site_url(folder: Path, url: str) -> None:
    (folder / SITE_URL_FILE).write_text(url)


def site_url(folder: Path) -> str:
    """Where `up` last served, for commands that give out links."""
    path = folder / SITE_URL_FILE
    return path.read_text() if path.exists() else USUAL_SITE_URL


def port_is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def _unused_port() -> str:
    return str(next(filter(port_is_free, random.SystemRandom().choices(SANDBOX_PORTS, k=100))))


def _remembered(path: Path, generate: Callable[[], str]) -> str:
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                print(generate(), file=draft, flush=True)
                os.fsync(draft.fileno())
                # A link appears whole and never replaces, so processes that start together agree.
                with contextlib.suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text(errors="replace").strip()
    except OSError as error:
        raise _unusable(path, error) from None


def _unusable(path: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"Cannot use {path} ({error.strerror}). Set SUMEBOARD_DATA_DIR to a folder of yours.")
