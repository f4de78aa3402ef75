"""What a backup holds, and which archives are refused."""

import gzip
import hashlib
import io
import json
import stat
import tarfile
import threading
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from jobs.models import Heartbeat, Lease
from sumeboard.accounts.models import Client
from sumeboard.ops import installation
from sumeboard.ops.backup import making, restoring, tables
from sumeboard.web.problems import Problem
from tests.releases.kept import releases

WHOLE = releases()[-1].backup


def unpacked(path):
    with tarfile.open(path) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def packed(path, members, *, reseal=False, link=None):
    if reseal:
        members.pop("SHA256SUMS")
        lines = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in members.items())
        members["SHA256SUMS"] = "".join(lines).encode()
    with tarfile.open(path, "w") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            if name == link:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            tar.addfile(member, io.BytesIO(content))
    return path


def rows_of(members, table):
    columns, *rows = map(json.loads, gzip.decompress(members[f"tables/{table}.jsonl.gz"]).splitlines())
    return [dict(zip(columns, row, strict=True)) for row in rows]


@pytest.fixture
def members():
    return unpacked(WHOLE)


@pytest.fixture
def installed(transactional_db):
    installation.verify()


def test_a_whole_backup_passes(capsys):
    call_command("restore", WHOLE, check=True)

    assert "This backup is whole: practice data" in capsys.readouterr().out


@pytest.mark.parametrize("part", ["secret-key", "tables/jobs_job", "files/results", "sandbox/sume", "SHA256SUMS"])
def test_one_wrong_bit_is_noticed(members, tmp_path, part):
    name = next(name for name in members if name.startswith(part))
    members[name] = bytes([members[name][0] ^ 1]) + members[name][1:]

    with pytest.raises(Problem, match="does not match the checksums"):
        restoring.check(packed(tmp_path / "backup.tar", members))


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_backup_that_was_cut_short_is_refused(tmp_path, share):
    whole = WHOLE.read_bytes()
    (tmp_path / "cut.tar").write_bytes(whole[: int(len(whole) * share)])

    with pytest.raises(Problem, match="cut short"):
        restoring.check(tmp_path / "cut.tar")


def test_a_member_that_was_removed_or_added_is_noticed(members, tmp_path):
    with pytest.raises(Problem, match="something was added"):
        restoring.check(packed(tmp_path / "more.tar", members | {"files/extra": b"more"}))

    del members["tables/jobs_ledgerentry.jsonl.gz"]
    with pytest.raises(Problem, match="does not match"):
        restoring.check(packed(tmp_path / "less.tar", members))
    with pytest.raises(Problem, match="lacks tables/jobs_ledgerentry"):
        restoring.check(packed(tmp_path / "less.tar", members, reseal=True))


@pytest.mark.parametrize(
    "name",
    ["../out", "/out", "files/../../out", "files//out", "files/a\\b", "files", "sandbox/secret-key", "tables/x", "x"],
)
def test_a_name_outside_its_place_is_refused_whatever_the_checksums_say(members, tmp_path, name):
    with pytest.raises(Problem, match=r"not a plain file inside it|does not belong"):
        restoring.check(packed(tmp_path / "backup.tar", members | {name: b""}, reseal=True))


def test_a_link_is_refused(members, tmp_path):
    with pytest.raises(Problem, match="not a plain file"):
        restoring.check(packed(tmp_path / "backup.tar", members | {"files/a": b""}, reseal=True, link="files/a"))


@pytest.mark.parametrize("change", [{"release": "999.0.0"}, {"migrations": [["jobs", "9999_future"]]}])
def test_a_newer_release_s_backup_is_refused(members, tmp_path, change):
    members["sumeboard.json"] = json.dumps(json.loads(members["sumeboard.json"]) | change).encode()

    with pytest.raises(Problem, match="newer release"):
        restoring.check(packed(tmp_path / "backup.tar", members, reseal=True))


def test_other_files_are_not_taken_for_backups(tmp_path):
    (empty := tmp_path / "empty").touch()
    for path in (empty, Path(__file__), packed(tmp_path / "photos.tar", {"a.png": b"a", "b.png": b"b"})):
        with pytest.raises(CommandError, match="not a backup"):
            call_command("restore", path)
    with pytest.raises(CommandError, match="No such file"):
        call_command("restore", tmp_path / "absent.tar")


def test_practice_jobs_are_not_restored_where_they_would_be_paid_for(db, settings):
    settings.SUME_SANDBOX = False

    with pytest.raises(Problem, match="Unset SUME_API_KEY"):
        restoring.destination.require_vacant(restoring.check(WHOLE), settings.SECRET_KEY)


def test_every_table_is_kept_or_known_to_be_made_anew(db):
    kept = {model._meta.db_table for model in tables.kept(apps).values()}
    anew = ("django_q_", "django_migrations", "django_session", "sumeboard_cache", "library_search")

    others = {table for table in connection.introspection.table_names() if not table.startswith(anew)} - kept
    assert others == {Heartbeat._meta.db_table, Lease._meta.db_table}


def test_a_backup_is_private_and_overwrites_nothing(installed, tmp_path, settings):
    made = making.back_up(tmp_path)

    assert stat.S_IMODE(made.path.stat().st_mode) == 0o600
    assert unpacked(made.path)["secret-key"].decode().strip() == settings.SECRET_KEY
    with pytest.raises(Problem, match="already exists"):
        making.back_up(made.path)
    assert list(tmp_path.iterdir()) == [made.path]


def test_a_backup_that_fails_leaves_nothing(installed, tmp_path, monkeypatch):
    def fail(name):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(default_storage, "open", fail)

    with pytest.raises(CommandError, match=r"No backup was written .* Input/output error"):
        call_command("backup", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_write_during_a_backup_neither_waits_nor_gets_in(installed, tmp_path, monkeypatch):
    Client.objects.create(name="Before")
    dump = tables.dump

    def write():
        Client.objects.create(name="During")
        connection.close()

    def write_then_dump(model, file):
        if model._meta.db_table == Client._meta.db_table:
            (writer := threading.Thread(target=write)).start()
            writer.join()
        return dump(model, file)

    monkeypatch.setattr(tables, "dump", write_then_dump)
    made = making.back_up(tmp_path)

    assert [row["name"] for row in rows_of(unpacked(made.path), Client._meta.db_table)] == ["Before"]
    assert Client.objects.count() == 2
