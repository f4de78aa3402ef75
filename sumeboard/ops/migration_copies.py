"""Copies of an SQLite database from before it was migrated.

Each is stamped with its time. Put back by hand, it is therefore known for a restored database, and held like one.
"""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection
from django.utils import timezone

KEPT = 3
# The stamp is SQLite's `user_version`, whose 31 bits would run out of seconds in 2038.
STAMP_SECONDS = 60


def keep(migrations_applied: int) -> Path:
    """Named for its schema, so that a migration that fails again and again cannot push the good copy out."""
    folder = settings.DATA_DIR / "before-migrating"
    folder.mkdir(exist_ok=True)
    draft = folder / "partial"
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    stamp = int((copied_at() or timezone.now()).timestamp() // STAMP_SECONDS)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        with closing(sqlite3.connect(draft)) as database:
            database.execute(f"PRAGMA user_version = {stamp}")
        with draft.open() as file:
            os.fsync(file.fileno())
        copy = draft.replace(folder / f"schema-{migrations_applied}.sqlite3")
    except (OSError, OperationalError) as error:
        raise ImproperlyConfigured(f"Cannot copy the database to {folder} before migrating it ({error}).") from None
    finally:
        draft.unlink(missing_ok=True)
    for old in sorted(set(folder.glob("schema-*.sqlite3")) - {copy}, key=os.path.getmtime, reverse=True)[KEPT - 1 :]:
        old.unlink()
    return copy


def copied_at() -> datetime | None:
    """If the database in use is such a copy."""
    if connection.vendor != "sqlite":
        return None
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA user_version")
        (stamp,) = cursor.fetchone()
    return datetime.fromtimestamp(stamp * STAMP_SECONDS, UTC) if stamp else None


def remove_stamp() -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA user_version = 0")
