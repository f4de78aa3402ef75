"""The installation that a backup is restored into, where nothing may be overwritten."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection

from sumeboard import data_folder
from sumeboard.environment import Environment
from sumeboard.ops.backup import archive, contents
from sumeboard.web.problems import Conflict

ELSEWHERE = "Set SUMEBOARD_DATA_DIR to a new folder"


def require_vacant(manifest: contents.Manifest, secret_key: str) -> None:
    if manifest.sandbox and not settings.SUME_SANDBOX:
        raise Conflict("This backup holds practice jobs, which must never become paid ones. Unset SUME_API_KEY.")
    if settings.SUME_SANDBOX and not manifest.sandbox:
        raise Conflict("This backup holds live jobs. Set SUME_API_KEY, which a backup never holds.")
    if connection.introspection.table_names():
        fix = ELSEWHERE if connection.vendor == "sqlite" else "Point DATABASE_URL at an empty one"
        raise Conflict(f"The database {connection.settings_dict['NAME']} is not empty. {fix}.")
    if secret_key != settings.SECRET_KEY:
        if Environment().secret_key():
            raise Conflict(
                "SUMEBOARD_SECRET_KEY is not the key that this backup goes with. "
                f"Unset it, or set it to what `tar -xOf BACKUP {contents.SECRET_KEY}` prints."
            )
        if _has_served_a_site():
            raise Conflict(f"{settings.DATA_DIR} holds another site's secret key. {ELSEWHERE}.")


def clashing(checksums: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The same file may be there already: from an attempt that was cut short, or because only the database moves."""
    for name, checksum in checksums:
        if default_storage.exists(name):
            with default_storage.open(name) as file:
                if archive.checksum_of(file) != checksum:
                    yield name


def take_secret_key(secret_key: str) -> None:
    if secret_key != settings.SECRET_KEY:
        with tempfile.NamedTemporaryFile("w", dir=settings.DATA_DIR, delete=False) as draft:
            print(secret_key, file=draft, flush=True)
            os.fsync(draft.fileno())
        Path(draft.name).replace(settings.DATA_DIR / contents.SECRET_KEY)
        settings.SECRET_KEY = secret_key


def is_the_sandboxs(name: str) -> bool:
    return bool(re.fullmatch(rf"{data_folder.SANDBOX_PORT_FILE}|sume/\w+\.sqlite3|sume/files/\w+", name))


def take_sandbox(members: Iterable[tuple[str, IO[bytes]]]) -> None:
    """A sandbox that is already here has carried on since the backup, as Sume would have."""
    if not settings.SUME_SANDBOX or (settings.DATA_DIR / "sume").exists():
        return
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as draft:
        for name, content in members:
            Path(draft, name).parent.mkdir(parents=True, exist_ok=True)
            with Path(draft, name).open("wb") as file:
                shutil.copyfileobj(content, file)
        for path in sorted(Path(draft).iterdir()):
            path.replace(settings.DATA_DIR / path.name)


def _has_served_a_site() -> bool:
    ours = Path(connection.settings_dict["NAME"])
    return (settings.DATA_DIR / "static").exists() or any(path != ours for path in settings.DATA_DIR.glob("*.sqlite3"))
