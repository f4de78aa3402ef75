import hashlib
import sys
from pathlib import Path

import pytest
from django.utils import timezone
from PIL import Image

from jobs import storage
from jobs.models import Asset
from sumeboard.accounts.models import Project, Role
from sumeboard.library.actions.uploads import FileTooLarge, UnusableFile, store_upload
from sumeboard.library.request_size import MOST_REQUEST_BYTES
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound, Unavailable
from tests.library.media import CORNERS, ROTATED_HEIC, clip, corners, picture, uploaded

AS_SCRIPT = {"HX-Request": "true"}


@pytest.fixture
def designer(client, creator):
    client.force_login(creator.user)
    return client


def test_a_phone_photo_under_a_wrong_name_is_stored_upright(creator, project):
    asset = store_upload(creator, project.pk, uploaded(ROTATED_HEIC.read_bytes(), "IMG_0042.png"))

    asset.refresh_from_db()
    stored = Path(asset.file.path).read_bytes()
    assert (asset.role, asset.name, asset.download_name) == ("upload", "IMG_0042.png", "img_0042.jpg")
    assert (asset.size, asset.sha256) == (len(stored), hashlib.sha256(stored).hexdigest())
    assert (asset.content_type, asset.width, asset.height) == ("image/jpeg", 96, 128)
    assert corners(Image.open(asset.file.path)) == corners(Image.open(asset.thumbnail.path)) == CORNERS


def test_the_same_file_is_stored_once_in_each_project(administrator, project):
    first = store_upload(administrator, project.pk, uploaded())
    assert store_upload(administrator, project.pk, uploaded(name="again.png")) == first
    assert store_upload(administrator, Project.objects.create(name="Other").pk, uploaded()) != first


def test_a_twin_in_the_trash_is_not_reused(creator, project):
    first = store_upload(creator, project.pk, uploaded())
    Asset.objects.update(trashed_at=timezone.now())
    assert store_upload(creator, project.pk, uploaded()).file != first.file


def test_a_version_stays_with_its_original(administrator, project):
    other = Project.objects.create(name="Other")
    original = store_upload(administrator, other.pk, uploaded())
    version = store_upload(administrator, None, uploaded(picture("JPEG")), version_of=original)
    assert (version.version_of, version.project) == (original, other)
    with pytest.raises(Invalid):
        store_upload(administrator, project.pk, uploaded(), version_of=original)


def test_a_length_read_from_the_file_beats_the_senders(creator, project):
    assert store_upload(creator, project.pk, uploaded(clip()), seconds=1).seconds == 2.5


def test_without_av_the_senders_length_counts(creator, project, monkeypatch):
    data = clip()
    monkeypatch.setitem(sys.modules, "av", None)
    asset = store_upload(creator, project.pk, uploaded(data))
    assert (asset.seconds, bool(asset.thumbnail)) == (None, False)
    again = store_upload(creator, project.pk, uploaded(data), seconds=3)
    assert (again, again.seconds) == (asset, 3)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_an_impossible_length_is_refused(creator, project, seconds):
    with pytest.raises(Invalid, match="seconds"):
        store_upload(creator, project.pk, uploaded(), seconds=seconds)


@pytest.mark.parametrize(
    ("data", "padding", "problem", "words"),
    [
        (b"", 0, UnusableFile, "is empty"),
        (b"<svg onload='alert(1)'/>", 0, UnusableFile, "is not a file that Sumeboard can use"),
        (picture()[:100], 0, UnusableFile, "is damaged"),
        (picture(), 30_000_000, FileTooLarge, "is too large. An image can be up to 30 MB"),
    ],
    ids=["empty", "svg", "truncated", "oversized"],
)
def test_a_bad_file_is_refused_by_name_and_leaves_nothing(creator, project, settings, data, padding, problem, words):
    with pytest.raises(problem, match=f"^“look.png” {words}"):
        store_upload(creator, project.pk, uploaded(data + bytes(padding), "look.png"))
    assert not Asset.objects.exists()
    assert not list((settings.DATA_DIR / "staging").iterdir())


def test_a_full_disk_is_said_in_words(creator, project, monkeypatch):
    monkeypatch.setattr(storage, "SPARE_BYTES", 2**62)
    with pytest.raises(Unavailable, match="disk is full"):
        store_upload(creator, project.pk, uploaded())


def test_only_creators_of_an_open_project_add_to_it(creator, member, project):
    with pytest.raises(Forbidden):
        store_upload(member("client", Role.VIEWER), project.pk, uploaded())
    with pytest.raises(NotFound):
        store_upload(creator, Project.objects.create(name="Other").pk, uploaded())
    Project.objects.update(archived_at=timezone.now())
    with pytest.raises(Conflict):
        store_upload(creator, project.pk, uploaded())


def test_a_plain_form_keeps_the_good_files_and_names_the_bad(designer, project):
    files = [uploaded(), uploaded(b"", "<img src=x onerror=alert(1)>.png"), uploaded(clip(), "take.mp4")]
    page = designer.post("/uploads/", {"file": files, "next": "/library"}, follow=True)

    assert page.redirect_chain == [("/library", 302)]
    assert "Uploaded 2 files." in page.text
    assert "“&lt;img src=x onerror=alert(1)&gt;.png” is empty." in page.text
    assert [asset.name for asset in project.assets.all()] == ["photo.png", "take.mp4"]


@pytest.mark.parametrize("elsewhere", ["https://example.com/", "//example.com/", "create", ""])
def test_the_form_returns_only_to_our_own_pages(designer, elsewhere):
    assert designer.post("/uploads/", {"file": uploaded(), "next": elsewhere}).url == "/"


def test_the_script_gets_no_content_or_one_sentence(designer):
    assert designer.post("/uploads/", {"file": uploaded()}, headers=AS_SCRIPT).status_code == 204
    refused = designer.post("/uploads/", {"file": uploaded(b"")}, headers=AS_SCRIPT)
    assert (refused.status_code, refused.text) == (422, "“photo.png” is empty.")


def test_an_outsider_cannot_add_a_version(designer, administrator):
    hidden = store_upload(administrator, Project.objects.create(name="Other").pk, uploaded())
    assert designer.post("/uploads/", {"file": uploaded(), "version_of": hidden.uuid}).status_code == 404


@pytest.mark.parametrize("path", ["/uploads/", "/references/drop/"])
def test_length_is_checked_before_the_body_is_read_and_csrf_after(designer, path):
    designer.handler.enforce_csrf_checks = True
    designer.cookies["csrftoken"] = "a" * 32
    assert designer.post(path, {"file": uploaded()}, CONTENT_LENGTH=str(MOST_REQUEST_BYTES + 1)).status_code == 413
    assert designer.post(path, {"file": uploaded()}).status_code == 403
    assert not Asset.objects.exists()
