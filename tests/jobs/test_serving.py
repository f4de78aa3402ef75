"""Through the real ASGI application, because the event loop sends the bytes."""

import asyncio

import httpx
import pytest
from django.core.files.base import ContentFile
from django.db import connections
from django.http import HttpResponseNotFound
from django.urls import path

from jobs.models import Asset
from jobs.serving import serve
from sumeboard.asgi import application
from sumeboard.web.problems import NotFound

pytestmark = pytest.mark.urls(__name__)

CONTENT = b"<svg><script>alert(1)</script></svg>"
served = []


def view(request):
    try:
        return serve(request, served[0], **dict.fromkeys(request.GET, True))
    except NotFound as problem:
        return HttpResponseNotFound(problem.message)
    finally:
        connections.close_all()


urlpatterns = [path("file", view)]


@pytest.fixture(params=["FileSystemStorage", "InMemoryStorage"], ids=["folder", "elsewhere"])
def asset(request, settings, make_job):
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": f"django.core.files.storage.{request.param}"}}
    job = make_job('../"Café"\nat night')
    asset = Asset(job=job, project=job.project, content_type="video/mp4", source_url="https://media.example/a.mp4")
    asset.file.save("a.mp4", ContentFile(CONTENT), save=False)
    served[:] = [asset]
    return asset


def get(query="", **headers):
    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(application)) as client:
            return await client.get(f"http://localhost/file?{query}", headers=headers)

    return asyncio.run(ask())


@pytest.mark.parametrize(
    ("span", "status", "content", "content_range"),
    [
        ("bytes=1-3", 206, b"svg", "bytes 1-3/36"),
        ("bytes=30-", 206, b"</svg>", "bytes 30-35/36"),
        ("bytes=-4", 206, b"svg>", "bytes 32-35/36"),
        ("bytes=0-999", 206, CONTENT, "bytes 0-35/36"),
        ("bytes=36-", 416, b"", "bytes */36"),
    ],
)
def test_range_is_honoured(asset, span, status, content, content_range):
    response = get(range=span)
    assert (response.status_code, response.content, response.headers["content-range"]) == (
        status,
        content,
        content_range,
    )


@pytest.mark.parametrize(
    ("stored_as", "sent_as", "disposition"),
    [
        ("video/mp4", "video/mp4", "inline"),
        ("image/svg+xml", "image/svg+xml", "inline"),
        ("text/html", "application/octet-stream", "attachment"),
        ("application/xhtml+xml", "application/octet-stream", "attachment"),
        ("image/png\r\nset-cookie: a=b", "application/octet-stream", "attachment"),
    ],
)
def test_no_file_can_run_script_on_our_origin(asset, stored_as, sent_as, disposition):
    asset.content_type = stored_as
    response = get()
    headers = response.headers
    assert (response.content, headers["content-type"], headers["x-content-type-options"]) == (
        CONTENT,
        sent_as,
        "nosniff",
    )
    assert headers["content-disposition"].startswith(disposition)
    [policy] = headers.get_list("content-security-policy")
    assert policy.startswith("sandbox; default-src 'none'")


def test_a_download_resumes_only_if_it_is_of_the_same_file(asset):
    same, other = (get(**{"range": "bytes=30-", "if-range": tag}) for tag in (get().headers["etag"], '"other"'))
    assert (same.content, other.status_code, other.content) == (b"</svg>", 200, CONTENT)


def test_a_download_is_named_after_the_prompt(asset):
    name = f"caf%C3%A9-at-night-{asset.job.uuid.hex[:6]}-1.mp4"
    assert get("download").headers["content-disposition"] == f"attachment; filename*=utf-8''{name}"


def test_a_file_not_yet_copied_shows_from_sume(asset):
    asset.file = ""
    headers = get().headers
    assert (headers["location"], headers["cache-control"]) == (asset.source_url, "no-store")


@pytest.mark.parametrize("link", ["javascript:alert(1)", "http://media.example/a.mp4", "//media.example/a.mp4"])
def test_nobody_is_sent_to_a_link_that_is_not_https(asset, rf, link):
    asset.file, asset.source_url = "", link
    with pytest.raises(NotFound):
        serve(rf.get("/"), asset)


def test_a_missing_thumbnail_or_file_is_a_clear_error(asset, rf):
    with pytest.raises(NotFound, match="no thumbnail"):
        serve(rf.get("/"), asset, thumbnail=True)
    asset.file.storage.delete(asset.file.name)
    response = get()
    assert response.status_code == 404
    assert "missing from storage" in response.text


def test_a_deleted_file_is_not_served_while_it_awaits_removal(asset, rf):
    asset.purged_at = asset.created_at
    with pytest.raises(NotFound, match="was deleted"):
        serve(rf.get("/"), asset)
