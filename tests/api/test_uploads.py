import pytest

from jobs.models import Asset
from sumeboard.accounts.models import Role
from sumeboard.library.request_size import MOST_REQUEST_BYTES
from tests.api.conftest import Api
from tests.library.media import ROTATED_HEIC, clip, picture, uploaded


def send(api, file, **fields):
    return api.client.post("/api/v1/uploads", {"file": file, **fields})


def test_an_uploads_handle_serves_as_a_jobs_input(api, catalogue):
    answer = send(api, uploaded(ROTATED_HEIC.read_bytes(), "IMG_1.heic"))
    upload = answer.json()
    assert (answer.status_code, upload["handle"]) == (201, f"asset:{upload['id']}")
    assert (upload["name"], upload["content_type"], upload["width"]) == ("IMG_1.heic", "image/jpeg", 96)

    job = api.post("/jobs", {"model": "aurora-2", "input": {"prompt": "a kite", "image_urls": [upload["handle"]]}})
    assert job.status_code == 202
    assert Asset.objects.get().uses.count() == 1


def test_a_version_reports_its_length(api):
    original = send(api, uploaded(clip(seconds=1))).json()
    version = send(api, uploaded(clip()), version_of=original["id"]).json()
    assert version["seconds"] == 2.5
    assert str(Asset.objects.get(uuid=version["id"]).version_of) == original["id"]


def test_the_limit_is_the_uploads_own_and_not_that_of_json(api, settings):
    assert send(api, uploaded(picture() + bytes(settings.DATA_UPLOAD_MAX_MEMORY_SIZE))).status_code == 201
    refused = api.client.post("/api/v1/uploads", {"file": uploaded()}, CONTENT_LENGTH=str(MOST_REQUEST_BYTES + 1))
    assert (refused.status_code, refused.json()["error"]["code"]) == (413, "file_too_large")


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (lambda: {"file": uploaded(b"")}, "unusable_file", "“photo.png” is empty."),
        (lambda: {"file": "https://example.com/a.png"}, "invalid_input", "file:"),
        (lambda: {"file": [uploaded(), uploaded()]}, "invalid_input", "only once"),
        (lambda: {"file": uploaded(), "seconds": "nan"}, "invalid_input", "seconds:"),
        (lambda: {"file": uploaded(), "project": "General"}, "invalid_input", "project:"),
    ],
)
def test_bad_input_is_explained_and_stores_nothing(api, body, code, words):
    refused = api.client.post("/api/v1/uploads", body())
    assert (refused.status_code, refused.json()["error"]["code"]) == (422, code)
    assert words in refused.json()["error"]["message"]
    assert not Asset.objects.exists()


def test_it_takes_a_creators_token(client, member):
    assert client.post("/api/v1/uploads", {"file": uploaded()}).status_code == 401
    assert send(Api(member("client", Role.VIEWER)), uploaded()).status_code == 403
