"""Takes a backup while the site runs. Rows come first: a file is stored before a row names it, and never changes."""

import io
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import IO

from django.apps.registry import Apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import FileField
from django.utils import timezone

from jobs import upstream
from sumeboard import data_folder
from sumeboard.ops import installation, migration_copies, schema
from sumeboard.ops.backup import archive, contents, tables
from sumeboard.web.problems import Conflict
from sumeboard.web.snapshots import snapshot


@dataclass
class Made:
    path: Path
    rows: int = 0
    files: int = 0
    missing: int = 0


def back_up(destination: Path) -> Made:
    """To a new file, or into a folder under a dated name."""
    if destination.is_dir():
        destination /= f"sumeboard-{settings.DATA_DIR.name}-{timezone.now():%Y%m%d-%H%M%S}.tar"
    made = Made(destination)
    with archive.writing(destination) as writer, _scratch(made) as names:
        with snapshot():
            tables.allow_pauses()
            apps = _add_opening(writer)
            for name, model in tables.kept(apps).items():
                with _scratch(made) as rows:
                    made.rows += tables.dump(model, rows)
                    writer.add(f"{contents.TABLES}/{name}", rows)
            names.writelines(f"{name}\n".encode() for name in _stored_names(apps))
        if settings.SUME_SANDBOX:
            _add_sandbox(writer)
        _add_files(writer, names, made)
    return made


def _scratch(made: Made) -> IO[bytes]:
    """Beside the archive, where there is room."""
    return tempfile.TemporaryFile(dir=made.path.parent)


def _add_opening(writer: archive.Writer) -> Apps:
    """Returns the models as the database has them, which after an upgrade is not yet as this release does."""
    now = timezone.now()
    migrations = schema.applied()
    apps = schema.models_after(migrations)
    if "ops" not in dict(migrations) or not (known := apps.get_model("ops", "Installation").objects.first()):
        raise Conflict(f"There is nothing to back up: `sumeboard up` has never run for {settings.DATA_DIR}.")
    installation.verify(known)
    manifest = contents.Manifest(
        release=metadata.version("sumeboard"),
        migrations=migrations,
        as_of=migration_copies.copied_at() or now,
        sandbox=settings.SUME_SANDBOX,
        identity=upstream.sume().identity,
    )
    writer.add(contents.MANIFEST, io.BytesIO(manifest.model_dump_json().encode()))
    writer.add(contents.SECRET_KEY, io.BytesIO(f"{settings.SECRET_KEY}\n".encode()))
    return apps


def _stored_names(apps: Apps) -> Iterator[str]:
    markers = apps.get_model("ops", "Installation").objects.values_list("storage_marker")
    files = (
        model._base_manager.exclude(**{field.name: ""}).order_by().values_list(field.name)
        for model in tables.kept(apps).values()
        for field in model._meta.local_concrete_fields
        if isinstance(field, FileField)
    )
    return (name for (name,) in markers.union(*files).iterator())


def _add_files(writer: archive.Writer, names: IO[bytes], made: Made) -> None:
    names.seek(0)
    with _scratch(made) as missing:
        for line in names:
            name = line.decode().removesuffix("\n")
            try:
                file = default_storage.open(name)
            except FileNotFoundError:
                missing.write(line)
                made.missing += 1
                continue
            with file:
                writer.add(f"{contents.FILES}/{name}", file)
            made.files += 1
        if made.missing:
            writer.add(contents.MISSING, missing)


def _add_sandbox(writer: archive.Writer) -> None:
    """After our own rows, so that it knows every job that they mention."""

    def add(path: Path, source: Path) -> None:
        with source.open("rb") as file:
            writer.add(f"{contents.SANDBOX}/{path.relative_to(settings.DATA_DIR)}", file)

    port = settings.DATA_DIR / data_folder.SANDBOX_PORT_FILE
    add(port, port)
    for records in settings.DATA_DIR.glob("sume/*.sqlite3"):
        with tempfile.NamedTemporaryFile() as copy, closing(sqlite3.connect(records)) as database:
            database.execute("VACUUM INTO ?", [copy.name])
            add(records, Path(copy.name))
    for path in settings.DATA_DIR.glob("sume/files/*"):
        add(path, path)
