"""What each release left for later versions to open."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASES = Path(__file__).parent
DATABASE = "sumeboard.sqlite3"
# Django's own bookkeeping, and what changes whenever a site runs.
PASSING = ("sqlite_", "django_", "auth_permission", "library_search", "sumeboard_cache", "jobs_lease", "jobs_heartbeat")
# A migration of Django's admin that changes no table, so it can be run twice.
HARMLESS = "0003_logentry_add_action_flag_choices"


class Release:
    def __init__(self, folder):
        self.name = folder.name
        self.data = folder / "data"
        self.backup = folder / "backup.tar"
        self.facts = json.loads((folder / "facts.json").read_text())

    def copy_to(self, folder):
        """Returns the copy's database."""
        return shutil.copytree(self.data, folder) / "sandbox" / DATABASE


def releases():
    """Oldest first."""
    folders = [facts.parent for facts in RELEASES.glob("*/facts.json")]
    return [Release(folder) for folder in sorted(folders, key=lambda folder: [*map(int, folder.name.split("."))])]


def rows_in(database):
    """Every lasting table's rows, just as SQLite holds them."""
    with closing(sqlite3.connect(database)) as connection:
        connection.row_factory = sqlite3.Row
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            table: [dict(row) for row in connection.execute(f'SELECT * FROM "{table}"')]
            for table in tables
            if not table.startswith(PASSING)
        }


def change(database, statement):
    with closing(sqlite3.connect(database)) as opened, opened:
        opened.execute(statement)


def put_behind(database):
    change(database, f"DELETE FROM django_migrations WHERE name = '{HARMLESS}'")
