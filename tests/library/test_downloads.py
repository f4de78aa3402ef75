import asyncio
import csv
import hashlib
import io
import json
import tracemalloc
import unicodedata
import uuid
import zipfile

import httpx
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from sumeboard.accounts.models import Project
from sumeboard.asgi import THREADS, application
from sumeboard.library.actions.downloads import zip_of_selection
from sumeboard.library.conversion import Format
from sumeboard.library.zips import Archive, Entry, archive
from sumeboard.library.zips.names import safe_name
from tests.library.items import ids, result, upload
from tests.library.media import picture


@pytest.fixture
def designer(client, creator):
    client.force_login(creator.user)
    return client


def stored(content=b"pixels"):
    name = default_storage.save(f"results/{uuid.uuid4()}", ContentFile(content))
    return {"file": name, "sha256": hashlib.sha256(content).hexdigest()}


def unzipped(chunks):
    """Its files, and the manifest's rows by file."""
    with zipfile.ZipFile(io.BytesIO(b"".join(chunks))) as opened:
        files = {name: opened.read(name) for name in opened.namelist()}
        assert len(files) == len(opened.namelist())
    rows = csv.DictReader(io.StringIO(files.pop("manifest.csv").decode("utf-8-sig"), newline=""))
    return files, {row["file"]: row for row in rows}


def downloaded(response):
    async def read():
        return [chunk async for chunk in response.response.body_iterator]

    return unzipped(asyncio.run(read()))


def test_the_manifest_has_prompts_settings_and_checksums(creator, make_job, django_assert_num_queries):
    asset = result(make_job("=가을 룩북", aspect_ratio="16:9"), **stored())
    ready = zip_of_selection(creator, ids(asset))
    with django_assert_num_queries(0):
        files, manifest = unzipped(ready.chunks())
    assert files == {asset.download_name: b"pixels"}
    row = manifest[asset.download_name]
    assert (row["status"], row["sha256"], row["bytes"]) == ("included", asset.sha256, "6")
    assert (row["prompt"], row["model"]) == ("'=가을 룩북", "aurora-2")
    assert json.loads(row["settings"]) == {"aspect_ratio": "16:9"}


def test_names_stay_apart_on_any_disk(creator):
    names = ["Look", "look", "LOOK", "look (2)", "한글", unicodedata.normalize("NFD", "한글"), "a/b", "a:b"]
    entries = [Entry.of(upload(creator, **stored(str(n).encode())), name=name) for n, name in enumerate(names)]
    sheet = upload(creator, content_type="text/csv", **stored(b"sheet"))
    entries += [Entry.of(sheet, name="Manifest"), Entry.of(sheet, name="a"), Entry.of(sheet, name="b", folder="A.csv")]
    files, _ = unzipped(Archive("all", entries).chunks())
    assert files == {
        "Look.jpg": b"0",
        "look (2).jpg": b"1",
        "LOOK (3).jpg": b"2",
        "look (2) (2).jpg": b"3",
        "한글.jpg": b"4",
        "한글 (2).jpg": b"5",
        "a_b.jpg": b"6",
        "a_b (2).jpg": b"7",
        "Manifest (2).csv": b"sheet",
        "a (2).csv": b"sheet",
        "A.csv/b.csv": b"sheet",
    }


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../../etc/passwd", "_.._etc_passwd"),
        ("..", "untitled"),
        ("C:\\x\r\n", "C__x__"),
        ("nul", "_nul"),
        ("COM1.final", "_COM1.final"),
        ("concept", "concept"),
        ("한" * 100, "한" * 66),
    ],
)
def test_any_text_makes_one_safe_name(text, name):
    assert safe_name(text) == name


def test_missing_and_damaged_files_are_named_and_the_rest_arrive(creator, make_job):
    job, now = make_job(), timezone.now()
    good = result(job, **stored())
    copying = result(job, position=1, file="", copy_due_at=now)
    lost = result(job, position=2, file="results/lost.png")
    purged = result(job, position=3, file="", trashed_at=now, purged_at=now)
    changed = result(job, position=4, **stored() | {"sha256": "0" * 64})
    files, manifest = unzipped(zip_of_selection(creator, ids(good, copying, lost, purged, changed)).chunks())
    assert [row["status"] for row in manifest.values()] == ["included", "missing", "missing", "missing", "damaged"]
    assert set(files) == {good.download_name, changed.download_name, "PROBLEMS.txt"}
    told = [line.split()[0] for line in files["PROBLEMS.txt"].decode().splitlines()]
    assert told == [asset.download_name for asset in (copying, lost, purged, changed)]


def test_an_entry_takes_a_name_a_format_and_a_size_that_leave_clips_alone(creator):
    wanted = {"folder": "Web", "format": Format.JPEG, "size": (30, 10), "details": {"sku": "A-1"}}
    still = upload(creator, content_type="image/png", **stored(picture()))
    clip = upload(creator, content_type="video/mp4", **stored(b"frames"))
    entries = [Entry.of(each, name="Hero", **wanted) for each in (still, clip)]
    files, manifest = unzipped(Archive("all", entries).chunks())
    assert Image.open(io.BytesIO(files["Web/Hero.jpg"])).size == (30, 10)
    assert files["Web/Hero.mp4"] == b"frames"
    assert manifest["Web/Hero.jpg"]["sha256"] == hashlib.sha256(files["Web/Hero.jpg"]).hexdigest()
    assert list(manifest["Web/Hero.jpg"]) == ["file", "status", "problem", "bytes", "sha256", "sku"]


def test_memory_does_not_grow_with_the_files(creator):
    ready = Archive("all", [Entry.of(upload(creator, **stored(bytes(16 * 2**20))))] * 4)
    tracemalloc.start()
    try:
        assert sum(map(len, ready.chunks())) > 64 * 2**20
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


def test_an_abandoned_download_lets_go_of_its_files(rf, creator, monkeypatch):
    file = io.BytesIO(bytes(8 * archive.CHUNK_BYTES))
    monkeypatch.setattr(Entry, "open", lambda entry: file)
    response = Archive("all", [Entry.of(upload(creator))]).response(rf.get("/")).response

    async def scenario():
        begun = asyncio.Event()

        async def send(message):
            if message["type"] == "http.response.body":
                begun.set()
                await asyncio.Future()

        async def receive():
            await begun.wait()
            return {"type": "http.disconnect"}

        await response({"type": "http"}, receive, send)

    asyncio.run(scenario())
    assert file.closed


def test_a_zip_is_of_the_selection_or_else_the_filter(designer, creator):
    picked, other = upload(creator, "a.jpg", verdict="picked", **stored()), upload(creator, "b.jpg", **stored())
    upload(creator, "trashed.jpg", trashed_at=timezone.now(), **stored())
    assert set(downloaded(designer.get(reverse("zip")))[0]) == {"a.jpg", "b.jpg"}
    assert set(downloaded(designer.get(reverse("zip"), {"verdict": "picked"}))[0]) == {"a.jpg"}
    assert set(downloaded(designer.get(reverse("zip"), {"asset": ids(other, other)}))[0]) == {"b.jpg"}
    assert set(downloaded(designer.post(reverse("zip"), {"asset": ids(picked)}))[0]) == {"a.jpg"}


def test_a_zip_that_cannot_be_made_is_refused_before_it_starts(designer, creator, member, monkeypatch):
    mine = [upload(creator), upload(creator)]
    theirs = upload(member("outsider", project=Project.objects.create(name="Autumn")))
    for query, status in [
        ({"asset": ids(mine[0], theirs)}, 404),
        ({"project": theirs.project_id}, 404),
        ({"asset": "x"}, 422),
        ({"format": "gif"}, 422),
    ]:
        assert designer.get(reverse("zip"), query).status_code == status
    assert designer.post(reverse("zip")).status_code == 400
    monkeypatch.setattr(archive, "MAX_FILES", 1)
    assert "at most 1 files" in designer.get(reverse("zip")).text


def test_an_image_downloads_converted_under_its_name(designer, creator, member):
    still = upload(creator, "가을.png", content_type="image/png", **stored(picture()))
    response = designer.get(reverse("download-jpeg", args=[still.uuid])).response
    assert Image.open(io.BytesIO(response.body)).format == "JPEG"
    assert response.headers["Content-Disposition"] == "attachment; filename*=utf-8''%EA%B0%80%EC%9D%84.jpg"

    clip = upload(creator, content_type="video/mp4", **stored())
    theirs = upload(member("outsider", project=Project.objects.create(name="Autumn")), **stored(picture()))
    assert designer.get(reverse("download-png", args=[clip.uuid])).status_code == 409
    assert designer.get(reverse("download-png", args=[theirs.uuid])).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_stalled_downloads_outnumber_the_threads_and_the_site_still_answers(designer, creator):
    upload(creator, **stored())
    cookies = {name: morsel.value for name, morsel in designer.cookies.items()}

    async def scenario():
        stalled, flowing = asyncio.Semaphore(0), asyncio.Event()

        async def slow_network(scope, receive, send):
            async def stall(message):
                if message["type"] == "http.response.body" and not flowing.is_set():
                    stalled.release()
                    await flowing.wait()
                await send(message)

            await application(scope, receive, stall)

        def get(app):
            site = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://testserver", cookies=cookies)
            return site.get(reverse("zip"))

        async with asyncio.timeout(60):
            downloads = [asyncio.create_task(get(slow_network)) for _ in range(THREADS + 4)]
            for _ in downloads:
                await stalled.acquire()
            meanwhile = await get(application)
            flowing.set()
            return [meanwhile, *await asyncio.gather(*downloads)]

    for response in asyncio.run(scenario()):
        assert unzipped([response.content])[0] == {"photo.jpg": b"pixels"}
        assert response.headers["Content-Disposition"] == f'attachment; filename="General {timezone.localdate()}.zip"'
