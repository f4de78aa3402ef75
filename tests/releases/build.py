"""Keeps a small data folder of this release, its backup, and what they hold: `python -m tests.releases.build`.

Run it once, just before a release. Every later version is tested against what it leaves.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
from importlib import metadata
from pathlib import Path

import django
import httpx
import time_machine

from sumeboard.environment import NAMES
from sumeboard.sandbox import Sandbox
from tests.releases.kept import DATABASE, RELEASES, rows_in

PASSING_FILES = ["*-wal", "*-shm", "*.lock", "staging", "sandbox-port"]


def build(data, release):
    folder = data / "sandbox"
    folder.mkdir()
    (folder / "secret-key").write_text("this key guards nothing but a test of upgrading\n")
    ours = {"SUMEBOARD_ENV_FILE": os.devnull, "SUMEBOARD_DATA_DIR": str(data)}
    os.environ.update(dict.fromkeys(NAMES, ""), DJANGO_SETTINGS_MODULE="sumeboard.settings", **ours)
    django.setup()
    from django.core.management import call_command
    from django.db import connection
    from django.utils import timezone

    from jobs import upstream
    from sumeboard.ops.preparation import prepare_database
    from tests.releases.studio import populate

    sandbox = Sandbox(folder / "sume")
    client = httpx.Client(transport=sandbox.transport())
    upstream.http = lambda: client
    prepare_database()
    with time_machine.travel(timezone.now(), tick=False) as clock:
        facts = populate(sandbox, clock)
        shutil.rmtree(release, ignore_errors=True)
        release.mkdir()
        call_command("backup", release / "backup.tar")
    connection.cursor().execute("VACUUM")
    connection.close()
    sqlite3.connect(folder / "sume" / "sandbox.sqlite3").execute("PRAGMA wal_checkpoint(TRUNCATE)")

    shutil.copytree(folder, release / "data" / "sandbox", ignore=shutil.ignore_patterns(*PASSING_FILES))
    files = release / "data" / "sandbox" / "files"
    facts["rows"] = {table: len(rows) for table, rows in rows_in(files.with_name(DATABASE)).items()}
    facts["files"] = {
        str(path.relative_to(files)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files.rglob("*")
        if path.is_file()
    }
    (release / "facts.json").write_text(json.dumps(facts, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch), RELEASES / metadata.version("sumeboard"))
