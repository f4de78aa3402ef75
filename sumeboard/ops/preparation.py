"""What `up` does before it starts anything. Any number of launchers may do it at once."""

import contextlib
import fcntl
import hashlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import connection, transaction

from jobs import restores, upstream
from jobs.engine import workers
from sumeboard.ops import installation, migration_copies, schema
from sumeboard.web.problems import Conflict

logger = logging.getLogger(__name__)

ADVISORY_LOCK = int.from_bytes(b"sumebrd")


def prepare_database() -> None:
    # Never closed: this process and its children keep a restore out of the data folder for as long as they live.
    fcntl.flock(os.open(settings.DATA_DIR, os.O_RDONLY), fcntl.LOCK_SH)
    with _database_lock():
        applied = schema.applied()
        if not schema.is_migrated():
            if applied and connection.vendor == "sqlite":
                logger.info("Migrating. A copy of the database is in %s", migration_copies.keep(len(applied)))
            call_command("migrate", interactive=False, verbosity=0)
        installation.verify()
        if copied_at := migration_copies.copied_at():
            with transaction.atomic():
                restores.hold_everything(copied_at, upstream.sume().identity)
                migration_copies.remove_stamp()
            logger.warning("This database is a copy that was put back, so sending is paused.")
        workers.install_schedules()


@contextlib.contextmanager
def sole_use() -> Iterator[None]:
    """Refuse a data folder whose site is running, and make any launcher that starts meanwhile wait."""
    folder = os.open(settings.DATA_DIR, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict(f"Sumeboard is running in {settings.DATA_DIR}. Stop it first.") from None
        with _database_lock():
            yield
    finally:
        os.close(folder)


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
