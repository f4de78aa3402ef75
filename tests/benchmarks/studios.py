"""Seeded data folders. Each is made once, kept in the folder that is named, and copied for a run to use up."""

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import httpx
import time_machine
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client

from sumeboard.environment import NAMES
from sumeboard.sandbox import Sandbox

SMALL, LARGE = 1_000, 200_000
POSTGRESQL = os.environ.get("BENCHMARK_POSTGRESQL", "")
"""A server's URL with no database, in which the benchmark makes `seed_*` and `run_*`."""


def parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", help="where the seeded databases are kept between runs")
    return parser


@contextmanager
def studio(folder, jobs):
    """The environment that leads to a fresh copy of the studio with this many jobs."""
    kept = Path(folder).absolute() / f"{'postgresql' if POSTGRESQL else 'sqlite'}-{jobs}"
    if POSTGRESQL and not kept.exists():
        _make_database(f"seed_{jobs}", like="template0")
    seeding = [sys.executable, "-m", __name__, str(jobs)]
    subprocess.run(seeding, env=os.environ | _environment(kept, f"seed_{jobs}"), check=True)
    with TemporaryDirectory(dir=folder) as copy:
        shutil.copytree(kept, copy, dirs_exist_ok=True)
        if POSTGRESQL:
            _make_database(f"run_{jobs}", like=f"seed_{jobs}")
        yield _environment(copy, f"run_{jobs}")


def enter(environment):
    """Start Django on a studio, with the sandbox in process and the clock stopped at the end of the seeded work."""
    os.environ.update(environment)
    django.setup()
    from jobs import upstream

    client = httpx.Client(transport=Sandbox().transport())
    upstream.http = lambda: client
    stamp = Path(os.environ["SUMEBOARD_DATA_DIR"], "now")
    if not stamp.exists():
        # Late in a month, when its budgets and reports have the most to add up.
        stamp.write_text((datetime.now(UTC).replace(day=1, hour=12) - timedelta(days=1)).isoformat())
    time_machine.travel(datetime.fromisoformat(stamp.read_text()), tick=False).start()


def signed_in(username):
    """A client, and its user. Their API token is their username."""
    user = get_user_model().objects.get(username=username)
    client = Client(raise_request_exception=False, SERVER_NAME="localhost")
    client.force_login(user)
    return client, user


def _environment(data, database):
    return dict.fromkeys(NAMES, "") | {
        "DJANGO_SETTINGS_MODULE": "sumeboard.settings",
        "SUMEBOARD_ENV_FILE": os.devnull,
        "SUMEBOARD_DATA_DIR": str(data),
        "DATABASE_URL": POSTGRESQL and f"{POSTGRESQL}/{database}",
    }


def _make_database(name, *, like):
    import psycopg

    with psycopg.connect(f"{POSTGRESQL}/postgres", autocommit=True) as server:
        server.execute(f"DROP DATABASE IF EXISTS {name}")
        server.execute(f"CREATE DATABASE {name} TEMPLATE {like}")


def _seed_once(jobs):
    enter({})
    from django.db import connection

    from jobs.models import Job
    from tests.benchmarks.seed import seed

    call_command("migrate", verbosity=0)
    if not Job.objects.exists():
        print(f"Seeding {jobs:,} jobs, once.", file=sys.stderr)
        connection.cursor().execute(
            "SET idle_in_transaction_session_timeout=0" if POSTGRESQL else "PRAGMA cache_size=-900000"
        )
        seed(jobs)
    if POSTGRESQL:
        connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would have.
    connection.close()


if __name__ == "__main__":
    _seed_once(int(sys.argv[1]))
