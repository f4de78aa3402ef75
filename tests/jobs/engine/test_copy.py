import hashlib
import shutil
from types import SimpleNamespace

import httpx
import pytest

from jobs import storage
from jobs.actions.files import retry_copy
from jobs.engine.copy import Copy
from jobs.models import Asset
from jobs.sume.media import MediaHost
from sumeboard.web.problems import Conflict


@pytest.fixture(autouse=True)
def _quick_renders(sandbox, settings, tmp_path):
    sandbox.switches.render_seconds = 0
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"


@pytest.fixture
def files_on_disk(tmp_path):
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.fixture
def uncopied(engine, sandbox, make_job):
    """The output of a completed job whose downloads have all broken so far."""
    sandbox.inject("download", "drop", times=100)
    job = make_job()
    engine.run(4)
    return job.assets.get()


def copy_from(asset, content, content_type="image/png"):
    transport = httpx.MockTransport(
        lambda _: httpx.Response(200, content=content, headers={"content-type": content_type})
    )
    Copy(asset, MediaHost(asset.source_url, httpx.Client(transport=transport))).run()
    asset.refresh_from_db()


@pytest.mark.parametrize("fault", ["cut", "corrupt", "html", "empty", "drop", "timeout", "not_found"])
def test_a_broken_download_is_retried_until_the_true_file_arrives(engine, sandbox, make_job, files_on_disk, fault):
    sandbox.inject("download", fault, times=3)
    job = make_job()
    engine.run(6)
    job.refresh_from_db()
    asset = job.assets.get()
    stated = asset.sha256
    assert (job.status, asset.archived, asset.copy_is_failing, files_on_disk()) == ("completed", False, True, [])

    engine.finish(asset)
    assert hashlib.sha256(asset.file.read()).hexdigest() == stated
    assert (asset.flagged, asset.copy_error, asset.width, len(files_on_disk())) == (False, "", 64, 2)
    assert len(sandbox.charges()) == 1


def test_a_whole_file_that_mismatches_the_same_way_five_times_is_kept_and_flagged(uncopied):
    for content in [b"one way"] * 4 + [b"another"] * 4:
        copy_from(uncopied, content)
        assert not uncopied.archived
    copy_from(uncopied, b"another")
    assert (uncopied.flagged, uncopied.file.read(), uncopied.size) == (True, b"another", 7)


@pytest.mark.parametrize("content_type", ["text/html", "application/xml", "application/json"])
@pytest.mark.parametrize("stated", [{}, {"size": None, "sha256": ""}])
def test_an_error_page_is_never_kept(uncopied, content_type, stated):
    Asset.objects.update(**stated, awaits_space=False)
    uncopied.refresh_from_db()
    for _ in range(6):
        copy_from(uncopied, b"Access denied", content_type)
    assert not uncopied.archived
    assert "error page" in uncopied.copy_error


def test_the_right_bytes_under_a_wrong_type_are_kept(uncopied):
    uncopied.size, uncopied.sha256 = 6, ""
    copy_from(uncopied, b"pixels", "text/html")
    assert (uncopied.archived, uncopied.flagged, uncopied.content_type) == (True, False, "image/png")


def test_a_file_over_the_limit_shows_why_it_is_not_copied(uncopied, monkeypatch, files_on_disk):
    monkeypatch.setattr("jobs.sume.media.MAX_BYTES", 3)
    copy_from(uncopied, b"pixels")
    assert "over the limit" in uncopied.copy_error
    assert files_on_disk() == []


def test_a_full_disk_pauses_copies_and_they_continue_by_themselves(engine, sandbox, make_job, monkeypatch):
    disk = SimpleNamespace(free=storage.SPARE_BYTES)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    job = make_job(num_images=2)
    engine.run(30, every=2)
    job.refresh_from_db()
    assert (job.status, Asset.objects.short_of_space().count(), sandbox.calls["download"]) == ("completed", 2, 0)

    disk.free *= 2
    engine.run(12, every=2)
    assert [(asset.archived, asset.awaits_space) for asset in job.assets.all()] == [(True, False)] * 2


def test_a_copy_whose_worker_died_is_taken_up_again(engine, sandbox, uncopied, creator):
    sandbox.clear_faults()
    retry_copy(creator, uncopied.uuid)
    files = engine.works[-1]
    assert [len(list(files.claim([]))) for _ in range(2)] == [1, 0]
    engine.run(12, every=2)
    with pytest.raises(Conflict, match="already stored"):
        retry_copy(creator, uncopied.uuid)


def test_only_long_abandoned_partial_files_are_cleared(clock, files_on_disk):
    with storage.staging():
        storage.clear_abandoned()
        assert len(files_on_disk()) == 1
        clock.shift(2 * storage.ABANDONED_SECONDS)
        storage.clear_abandoned()
        assert files_on_disk() == []
