"""Puts a backup into an empty database. The rows arrive in one transaction, which also pauses sending."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from gzip import BadGzipFile
from itertools import islice
from pathlib import Path
from typing import IO

from django.apps.registry import Apps
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Q
from django.utils import timezone

from jobs import restores, storage
from jobs.models import Asset
from sumeboard.library import search
from sumeboard.ops import preparation, schema
from sumeboard.ops.backup import archive, contents, destination, tables
from sumeboard.web.problems import Conflict, Problem

ASSETS_AT_ONCE = 500
# Every row goes into several indexes, which SQLite's usual 2 MB would read again and again.
CACHE_KIB = 64 * 1024


@dataclass
class Restored:
    as_of: datetime
    rows: int = 0
    files: int = 0
    held: int = 0


def check(path: Path) -> contents.Manifest:
    """Verify a backup, and change nothing."""
    with path.open("rb") as file:
        manifest, _ = contents.read_opening(file)
        for _ in _verified(file, manifest):
            pass
    return manifest


def restore(path: Path) -> Restored:
    with path.open("rb") as file:
        manifest, secret_key = contents.read_opening(file)
        with preparation.sole_use():
            destination.require_vacant(manifest, secret_key)
            # Only once the checksums have held can a difference be blamed on the storage.
            clash = max(destination.clashing(_verified(file, manifest)), default="")
            if clash:
                raise Conflict(f"{storage.whereabouts()} already holds a different {clash}. Restore to empty storage.")

            restored = Restored(manifest.as_of)
            destination.take_secret_key(secret_key)
            destination.take_sandbox(_under(contents.SANDBOX, file))
            for name, content in _under(contents.FILES, file):
                _store(name, content)
                restored.files += 1
            with _all_or_nothing():
                restored.rows = _load_rows(file, _migrate_to(manifest.migrations))
                _migrate_to(None)
                call_command("migrate", interactive=False, verbosity=0)  # Adds the permissions of any new models.
                _make_up_for_missing_files(file)
                _index_for_search()
                restored.held = restores.hold_everything(manifest.as_of, manifest.identity)
    return restored


def _verified(file: IO[bytes], manifest: contents.Manifest) -> Iterator[tuple[str, str]]:
    """The name and checksum of each stored file."""
    expected = {f"{contents.TABLES}/{name}" for name in tables.kept(schema.models_after(manifest.migrations))}
    expected |= {contents.MANIFEST, contents.SECRET_KEY}
    for name, checksum in archive.verified_checksums(file):
        folder, _, inner = name.partition("/")
        if name in expected:
            expected.remove(name)
        elif folder == contents.FILES and inner:
            yield inner, checksum
        elif name != contents.MISSING and not (folder == contents.SANDBOX and destination.is_the_sandboxs(inner)):
            raise archive.Damaged(f"{name[:200]!r} does not belong in it")
    if expected:
        raise archive.Damaged(f"it lacks {min(expected)}")


def _under(folder: str, file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    for name, content in archive.members(file):
        top, _, inner = name.partition("/")
        if top == folder:
            yield inner, content


def _store(name: str, content: IO[bytes]) -> None:
    if not default_storage.exists(name):
        with storage.staging() as staged:
            shutil.copyfileobj(content, staged.file, archive.CHUNK_BYTES)
            staged.store(name)


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    try:
        # SQLite alters tables inside a transaction only with its checks off. They are made all the same.
        with connection.constraint_checks_disabled(), transaction.atomic():
            tables.allow_pauses()
            yield
            connection.check_constraints()
    except (DataError, IntegrityError) as error:
        raise Problem(f"The database refused a row, and was left empty: {str(error).splitlines()[0]}") from error


def _migrate_to(migrations: list[schema.Migration] | None) -> Apps:
    """Or with none named, to the latest."""

    def after_each(action: str, *details: object) -> None:
        # PostgreSQL will not alter a table that has checks outstanding.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, after_each)
    latest = executor.loader.graph.leaf_nodes()
    plan = [
        (step, backwards)
        for step, backwards in executor.migration_plan(latest)
        if migrations is None or (step.app_label, step.name) in migrations
    ]
    return executor.migrate(latest, plan=plan).apps


def _load_rows(file: IO[bytes], apps: Apps) -> int:
    models, count = tables.kept(apps), 0
    if connection.vendor == "sqlite":
        connection.cursor().execute(f"PRAGMA cache_size = -{CACHE_KIB}")
    for name, content in _under(contents.TABLES, file):
        try:
            count += tables.load(models[name], content)
        except (ValueError, KeyError, EOFError, BadGzipFile, zlib.error) as error:
            raise archive.Damaged(f"{name} cannot be read ({error})") from error
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    return count


def _make_up_for_missing_files(file: IO[bytes]) -> None:
    """A result is fetched from Sume again. What was in the trash, or has no other source, counts as emptied from it."""
    now = timezone.now()
    for _, lines in _under(contents.MISSING, file):
        while names := [line.decode().removesuffix("\n") for line in islice(lines, ASSETS_AT_ONCE)]:
            Asset.objects.filter(thumbnail__in=names).update(thumbnail="")
            lost = Asset.objects.filter(file__in=names)
            lost.filter(~Q(source_url=""), trashed_at=None, purged_at=None).update(file="", copy_due_at=now)
            lost.update(file="", source_url="", trashed_at=now, purged_at=now)


def _index_for_search() -> None:
    """Each database has an index of its own kind, so a backup holds none."""
    assets = Asset.objects.exclude(role=Asset.Role.POSTER).select_related("job").only("name", "job__prompt")
    unindexed = assets.iterator(ASSETS_AT_ONCE)
    while some := list(islice(unindexed, ASSETS_AT_ONCE)):
        search.index(some)
