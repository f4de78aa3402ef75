import errno
import io
import os
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.base import ContentFile

from tests.ops.seaweed import KEY, Seaweed
from tests.site import free_port

CONTENT = random.Random(0).randbytes(1_000_000)


class Fickle(BaseHTTPRequestHandler):
    """Has one file, and hangs up partway through every answer. It has no room for more."""

    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        rest = CONTENT[int(self.headers.get("Range", "bytes=0-")[6:-1]) :]
        self.answer(200, len(rest))
        self.wfile.write(rest[:400_000])

    def do_HEAD(self):
        self.answer(404)

    def do_PUT(self):
        self.answer(507)

    def answer(self, status, length=0):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()


@pytest.fixture
def fickle():
    with ThreadingHTTPServer(("127.0.0.1", 0), Fickle) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_read_carries_on_from_where_the_service_hung_up(fickle):
    with Seaweed(fickle.server_port).storage().open("clip.mp4") as file:
        assert b"".join(file.chunks()) == CONTENT


def test_a_full_bucket_counts_as_a_full_disk(fickle):
    with pytest.raises(OSError, match="507") as fault:
        Seaweed(fickle.server_port).storage().save("clip.mp4", ContentFile(b""))
    assert fault.value.errno == errno.ENOSPC


def test_the_machines_own_aws_settings_are_ignored(fickle, monkeypatch, tmp_path):
    (tmp_path / "config").write_text("not a configuration")
    ambient = {
        "AWS_ACCESS_KEY_ID": "ambient",
        "AWS_SECRET_ACCESS_KEY": "ambient",
        "AWS_SESSION_TOKEN": "ambient",
        "AWS_PROFILE": "ambient",
        "AWS_S3_SESSION_PROFILE": "ambient",
        "AWS_CONFIG_FILE": tmp_path / "config",
        "AWS_SHARED_CREDENTIALS_FILE": tmp_path / "config",
        "AWS_DEFAULTS_MODE": "auto",  # Would ask the metadata service where we are.
        "AWS_EC2_METADATA_SERVICE_ENDPOINT": f"http://127.0.0.1:{fickle.server_port}/metadata/",
    }
    for name, value in ambient.items():
        monkeypatch.setenv(name, str(value))

    Seaweed(fickle.server_port).storage("live").open("clip.mp4").close()

    [(path, headers)] = fickle.seen
    assert path == "/board/live/clip.mp4"
    assert f"Credential={KEY}/" in headers["Authorization"]
    assert "ambient" not in str(headers)


def test_a_bucket_out_of_reach_fails_as_a_disk_would():
    with pytest.raises(OSError, match="EndpointConnectionError"):
        Seaweed(free_port()).storage().exists("clip.mp4")


def test_a_file_of_several_parts_is_stored_and_read_from_anywhere(s3):
    storage = s3.storage()
    name = storage.save("results/clip.mp4", ContentFile(CONTENT * 20))

    assert storage.listdir("results") == ([], ["clip.mp4"])
    with storage.open(name) as file:
        assert file.size == file.seek(0, io.SEEK_END) == 20_000_000
        assert file.read() == b""
        file.seek(15_000_005)
        assert file.read(10) == CONTENT[5:15]
        assert b"".join(file.chunks()) == CONTENT * 20
    with pytest.raises(ValueError, match="no address"):
        storage.url(name)

    storage.delete(name)
    with pytest.raises(FileNotFoundError):
        storage.open(name)


def test_a_wrong_secret_is_refused_and_not_repeated(s3):
    with pytest.raises(PermissionError) as fault:
        s3.storage(secret_key="hunter3").open("clip.mp4")
    assert fault.value.strerror == "the bucket answered SignatureDoesNotMatch"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_processes_do_not_get_each_others_answers(s3):
    storage = s3.storage()
    storage.save("here", ContentFile(b"x"))
    if not (child := os.fork()):
        try:
            os._exit(any(storage.exists("absent") for _ in range(100)))
        finally:
            os._exit(1)
    assert all(storage.exists("here") for _ in range(100))
    assert os.waitpid(child, 0)[1] == 0
