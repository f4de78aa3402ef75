"""The real commands. TEST_DATABASE_URL and TEST_WEED_COMMAND bring in PostgreSQL and S3."""

import gzip
import hashlib
import json
import uuid

import httpx
import pytest

from tests.ops import seaweed
from tests.ops.helpers import api, generate, refusal, wait_for_delivery
from tests.ops.surroundings import new_database, separate_sandbox
from tests.ops.test_backup_archive import packed, rows_of, unpacked
from tests.releases.kept import DATABASE, put_behind, releases, rows_in
from tests.site import Site, until

RELEASE = releases()[-1]
# What a restore writes to, besides the jobs that it holds.
ADDED_TO = {"accounts_auditentry", "accounts_notice", "jobs_jobevent"}


@pytest.fixture
def empty_database(tmp_path):
    with new_database(tmp_path) as url:
        yield url


@pytest.fixture
def sume(tmp_path):
    with separate_sandbox(tmp_path) as url:
        yield url


@pytest.fixture
def elsewhere(empty_database, request):
    """Another kind of database and storage, where the tests have them."""
    if not seaweed.COMMAND:
        return {"DATABASE_URL": empty_database}
    return {
        "DATABASE_URL": empty_database,
        "SUMEBOARD_STORAGE_URL": request.getfixturevalue("s3").url(uuid.uuid4().hex),
    }


def data_of(site):
    return site.folder / "data" / "sandbox"


def comparable(rows):
    """PostgreSQL keeps JSON in its own order and spacing."""

    def value(stored):
        return json.loads(stored) if isinstance(stored, str) and stored[:2] in ('{"', '["', "[{") else stored

    return {json.dumps({name: value(one) for name, one in row.items()}, sort_keys=True, default=repr) for row in rows}


def test_moving_to_another_database_and_back_changes_no_value(tmp_path, elsewhere):
    facts = RELEASE.facts
    first, moved, back = Site(tmp_path / "first"), Site(tmp_path / "moved", elsewhere), Site(tmp_path / "back")
    RELEASE.copy_to(first.folder / "data")
    first.manage("migrate")
    first.manage("backup", tmp_path / "first.tar")

    assert "2 job(s)" in moved.manage("restore", tmp_path / "first.tar")
    moved.manage("backup", tmp_path / "moved.tar")
    back.manage("restore", tmp_path / "moved.tar")

    before, after = rows_in(data_of(first) / DATABASE), rows_in(data_of(back) / DATABASE)
    for table in before.keys() - ADDED_TO - {"jobs_job", "jobs_workspace"}:
        assert comparable(after[table]) == comparable(before[table]), table
    for table in ADDED_TO:
        assert comparable(after[table]) > comparable(before[table]), table
    ended = [[job for job in rows["jobs_job"] if job["ended_at"]] for rows in (before, after)]
    assert comparable(ended[0]) == comparable(ended[1])
    bodies = [{job["uuid"]: job["body"] for job in rows["jobs_job"]} for rows in (before, after)]
    assert bodies[0] == bodies[1]
    for name, checksum in facts["files"].items():
        assert hashlib.sha256((data_of(back) / "files" / name).read_bytes()).hexdigest() == checksum

    with moved, api(moved, facts["token"]) as client:
        assert facts["search"]["finds"] in client.get("/library", params={"q": facts["search"]["word"]}).text
        # New rows need the sequences, and this job's result is in the sandbox's own records.
        wait_for_delivery(client, [facts["in_doubt"]])
        assert client.get(f"/jobs/{facts['waiting']}").json()["error"]["code"] == "restored"
    assert "Traceback" not in moved.output()


def test_a_backup_of_a_running_site_is_restored_without_a_second_charge(tmp_path, sume, elsewhere):
    live = {"SUME_API_KEY": "sume_live_sandbox", "SUME_API_BASE_URL": sume}
    original, copy, backup = (
        Site(tmp_path / "original", live),
        Site(tmp_path / "copy", live | elsewhere),
        tmp_path / "b",
    )
    with httpx.Client(base_url=f"{sume}/sandbox", trust_env=False) as sandbox:
        sandbox.post("/switches", json={"render_seconds": 0.2, "small_media": True, "remembers_keys": False})
        with original:
            original.create_administrator("producer")
            with api(original, token := original.token("producer")) as client:
                jobs = [generate(client, "before the backup")]
                [output] = wait_for_delivery(client, jobs)
                picture = client.get(output["url"]).content
                sandbox.post("/faults", json={"route": "submit", "fault": "insufficient_funds"})
                jobs.append(generate(client, "held for money"))
                until(lambda: client.get(f"/jobs/{jobs[1]}").json()["status"] == "held", "the pause")
                jobs.append(generate(client, "waiting"))

                original.manage("backup", backup)
                client.post(f"/jobs/{jobs[1]}/resume").raise_for_status()
                wait_for_delivery(client, jobs)
            assert "is running" in refusal(Site(original.folder, live | elsewhere).run("restore", backup))
        assert "is not empty" in refusal(original.run("restore", backup))
        assert "live jobs" in refusal(Site(copy.folder).run("restore", backup))

        copy.manage("restore", backup)
        with copy, api(copy, token) as client:
            outputs = wait_for_delivery(client, jobs)
            assert client.get(outputs[0]["url"]).content == picture
        assert sorted(charge["key"] for charge in sandbox.get("/charges").json()) == sorted(
            f"{job}:{counter}" for job, counter in zip(jobs, (1, 2, 1), strict=True)
        )
    for name, content in unpacked(backup).items():
        assert b"sume_live_sandbox" not in (gzip.decompress(content) if name.endswith(".gz") else content)


def test_a_restore_that_fails_leaves_the_database_empty_for_the_next(tmp_path, empty_database):
    site, members = Site(tmp_path, {"DATABASE_URL": empty_database}), unpacked(RELEASE.backup)
    stored = next(name for name in members if name.startswith("files/results"))

    damaged = packed(tmp_path / "damaged.tar", members | {stored: b"rot"})
    assert "does not match" in refusal(site.run("restore", damaged))
    assert not (data_of(site) / "files").exists()

    projects = "tables/accounts_project.jsonl.gz"
    orphans = members | {projects: gzip.compress(gzip.decompress(members[projects]).splitlines()[0])}
    assert "refused a row" in refusal(site.run("restore", packed(tmp_path / "orphans.tar", orphans, reseal=True)))

    (data_of(site) / stored).write_bytes(b"another")
    assert "already holds a different" in refusal(site.run("restore", RELEASE.backup))
    (data_of(site) / stored).unlink()
    assert "Restored" in site.manage("restore", RELEASE.backup)


def test_another_site_s_secret_key_is_never_replaced(tmp_path):
    with_key = Site(tmp_path / "new", {"SUMEBOARD_SECRET_KEY": "k" * 40})
    assert "tar -xOf BACKUP secret-key" in refusal(with_key.run("restore", RELEASE.backup))

    used = Site(tmp_path / "used", {"DATABASE_URL": f"sqlite:///{tmp_path}/empty.sqlite3"})
    RELEASE.copy_to(used.folder / "data")
    (data_of(used) / "secret-key").write_text("another key")
    assert "another site's secret key" in refusal(used.run("restore", RELEASE.backup))
    assert (data_of(used) / "secret-key").read_text() == "another key"


def test_a_site_that_lacks_files_and_a_migration_is_backed_up_and_made_whole(tmp_path):
    first, second = Site(tmp_path / "first"), Site(tmp_path / "second")
    put_behind(RELEASE.copy_to(first.folder / "data"))
    assets = rows_of(unpacked(RELEASE.backup), "jobs_asset")
    result, upload = (next(asset for asset in assets if asset["role"] == role) for role in ("output", "upload"))
    for asset in (result, upload):
        (data_of(first) / "files" / asset["file"]).unlink()

    assert "lacked 2 file(s)" in first.run("backup", tmp_path / "backup.tar").stderr
    second.manage("restore", tmp_path / "backup.tar")

    second.manage("migrate", "--check")
    after = {asset["id"]: asset for asset in rows_in(data_of(second) / DATABASE)["jobs_asset"]}
    assert [asset["id"] for asset in after.values() if asset["copy_due_at"]] == [result["id"]]
    assert [asset["id"] for asset in after.values() if asset["purged_at"]] == [upload["id"]]
