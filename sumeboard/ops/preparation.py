"""What `up` does before it starts anything. Any number of launchers may do it at once."""

import contextlib
import fcntl
import hashlib
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import connection

from jobs.engine import workers
from sumeboard.ops import installation

ADVISORY_LOCK = int.from_bytes(b"sumebrd")


def prepare_database() -> None:
    with _database_lock():
        if not installation.is_migrated():
            call_command("migrate", interactive=False, verbosity=0)
        installation.verify()
        workers.install_schedules()


def collect_static_files() -> None:
    sources = [Path(storage.path(name)) for finder in finders.get_finders() for name, storage in finder.list([])]
    listing = sorted((str(source), source.stat().st_size, source.stat().st_mtime_ns) for source in sources)
    fingerprint = hashlib.sha256(repr(listing).encode()).hexdigest()
    stamp = Path(settings.STATIC_ROOT, ".collected")
    with file_lock(settings.DATA_DIR / "static.lock"):
        if not stamp.exists() or stamp.read_text() != fingerprint:
            call_command("collectstatic", interactive=False, verbosity=0)
            stamp.write_text(fingerprint)


@contextlib.contextmanager
def file_lock(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Held until the block or the process ends. Without `wait`, raises BlockingIOError if another process has it."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


@contextlib.contextmanager
def _database_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file_lock(Path(f"{database}.lock")):
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        with contextlib.closing(connection):  # The lock ends with the session.
            yield
