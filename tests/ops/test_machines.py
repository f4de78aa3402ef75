"""Several launchers on one database: SQLite, or PostgreSQL when TEST_DATABASE_URL names a server."""

import os
import uuid
from contextlib import ExitStack
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.ops.helpers import api, charges, generate, refusal, wait_for_delivery
from tests.site import Site, until


@pytest.fixture
def shared(tmp_path):
    """The settings that machines have in common, on an empty database."""
    common = {"SUMEBOARD_SECRET_KEY": uuid.uuid4().hex, "SUMEBOARD_DATA_DIR": str(tmp_path / "shared")}
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        yield common | {"DATABASE_URL": f"sqlite:///{tmp_path}/shared.sqlite3"}
        return
    name = f"machines_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield common | {"DATABASE_URL": urlsplit(server)._replace(path=name).geturl()}
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_racing_clusters_migrate_once_and_charge_each_job_once(tmp_path, shared):
    machines = [Site(tmp_path / name, shared) for name in ("web", "first", "second")]
    web = machines[0]
    with ExitStack() as running:
        for machine in machines:
            running.callback(machine.launch("--only", "web" if machine is web else "workers").stop)
        for machine in machines:
            machine.wait_until_ready()
        web.create_administrator("producer")

        with api(web, web.token("producer")) as client:
            wait_for_delivery(client, [generate(client, f"take {number}") for number in range(6)])

        assert web.is_healthy()
        assert len(charges(web)) == 6

        for machine in machines[1:]:
            machine.stop()
        until(lambda: not web.is_healthy(), "/healthz to miss the workers")
    assert not any("Traceback" in machine.output() for machine in machines)


def test_a_machine_with_another_key_storage_or_mode_refuses_to_start(tmp_path, shared):
    first = Site(tmp_path, shared)
    first.manage("migrate")
    first.manage("adopt", "storage")

    def refusal_with(command, **differences):
        return refusal(Site(tmp_path, shared | differences).run(*command.split()))

    assert "SUMEBOARD_SECRET_KEY" in refusal_with("up --only workers", SUMEBOARD_SECRET_KEY="")
    assert "other storage" in refusal_with("up --only workers", SUMEBOARD_DATA_DIR=str(tmp_path / "elsewhere"))
    assert "practice jobs" in refusal_with("qcluster", SUME_API_KEY="sume_live_example", SUME_API_BASE_URL=first.url)
