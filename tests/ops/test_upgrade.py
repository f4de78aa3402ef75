"""This version opens whatever a release left, and keeps a copy of a database before changing it."""

import hashlib
import os

import pytest
from django.db import connection

from sumeboard.ops import migration_copies
from tests.ops.helpers import api, charges, refusal, signed_in, wait_for_delivery
from tests.releases.kept import DATABASE, change, put_behind, releases, rows_in
from tests.site import Site

each_release = pytest.mark.parametrize("release", releases(), ids=lambda release: release.name)


def prepare(site):
    """What `up` does to the database, without starting the site."""
    return site.run("shell", "-v0", "-c", "from sumeboard.ops.preparation import *; prepare_database()")


@each_release
def test_a_release_s_data_folder_opens_whole(tmp_path, release):
    site, facts = Site(tmp_path), release.facts
    database = release.copy_to(tmp_path / "data")
    assert prepare(site).returncode == 0

    rows = rows_in(database)
    assert {table: len(rows[table]) for table in facts["rows"]} == facts["rows"]
    assert sum(entry["micros"] for entry in rows["jobs_ledgerentry"]) == facts["ledger_micros"]
    for name, checksum in facts["files"].items():
        assert hashlib.sha256((database.parent / "files" / name).read_bytes()).hexdigest() == checksum

    with site, signed_in(site, "administrator") as browser, api(site, facts["token"]) as client:
        assert {page: browser.get(page).status_code for page in facts["pages"]} == dict.fromkeys(facts["pages"], 200)
        for path, checksum in facts["downloads"].items():
            assert hashlib.sha256(browser.get(path).content).hexdigest() == checksum
        assert facts["search"]["finds"] in client.get("/library", params={"q": facts["search"]["word"]}).text
        batches = client.get("/sheets", params={"draft": False}).json()["items"]
        assert {client.get(f"/sheets/{one['id']}/preview").json()["jobs_to_make"] for one in batches} == {0}
        wait_for_delivery(client, [facts["in_doubt"], facts["waiting"]])
        keys = [charge["key"] for charge in charges(site)]
        assert len(set(keys)) == len(keys) > facts["charges"]


@each_release
def test_a_release_s_backup_is_restored_and_brought_up_to_date(tmp_path, release):
    site = Site(tmp_path)
    site.manage("restore", release.backup)

    site.manage("migrate", "--check")
    rows = rows_in(tmp_path / "data" / "sandbox" / DATABASE)
    assert all(len(rows[table]) >= count for table, count in release.facts["rows"].items())
    assert sum(entry["micros"] for entry in rows["jobs_ledgerentry"]) == release.facts["ledger_micros"]


def test_a_copy_is_kept_only_before_migrating_and_is_held_if_it_is_put_back(tmp_path):
    site, database = Site(tmp_path), releases()[-1].copy_to(tmp_path / "data")
    copies = database.parent / "before-migrating"
    site.manage("migrate")
    prepare(site)
    assert not copies.exists()

    put_behind(database)
    before = rows_in(database)
    assert str(copies) in prepare(site).stderr
    [copy] = copies.iterdir()
    assert rows_in(copy) == rows_in(database) == before

    copy.replace(database)
    assert "put back" in prepare(site).stderr
    rows = rows_in(database)
    assert rows["jobs_workspace"][0]["pause_code"] == "restored"
    assert {(job["status"], job["error_code"]) for job in rows["jobs_job"] if not job["ended_at"]} == {
        ("held", "restored")
    }
    assert "put back" not in prepare(site).stderr


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite is copied")
def test_few_copies_are_kept_and_a_failing_migration_pushes_out_no_more_than_one(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    for age, applied in enumerate([50, 60, 70, 80, 81, 81, 81]):
        os.utime(migration_copies.keep(applied), (age, age))

    assert sorted(path.stem for path in tmp_path.glob("*/*")) == ["schema-70", "schema-80", "schema-81"]


def test_a_newer_release_s_database_is_refused(tmp_path):
    database = releases()[-1].copy_to(tmp_path / "data")
    change(database, "INSERT INTO django_migrations (app, name, applied) VALUES ('jobs', '9999_future', '2100-01-01')")

    assert "A newer release" in refusal(Site(tmp_path).run("up", "--only", "workers"))
