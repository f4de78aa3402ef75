"""Several launchers on one database: SQLite, or PostgreSQL when TEST_DATABASE_URL names a server."""

import io
import uuid
import zipfile
from contextlib import ExitStack

import httpx
import pytest
from django.utils import timezone

from sumeboard.sandbox import API_KEY
from tests.library.media import picture
from tests.ops import seaweed
from tests.ops.helpers import api, charges, generate, refusal, signed_in, wait_for_delivery
from tests.ops.surroundings import new_database, separate_sandbox
from tests.site import Site, free_port, until


@pytest.fixture
def shared(tmp_path):
    """The settings that machines have in common, on an empty database."""
    common = {"SUMEBOARD_SECRET_KEY": uuid.uuid4().hex, "SUMEBOARD_DATA_DIR": str(tmp_path / "shared")}
    with new_database(tmp_path) as database:
        yield common | {"DATABASE_URL": database}


@pytest.fixture
def sume(tmp_path):
    with separate_sandbox(tmp_path) as url:
        yield url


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


def test_machines_that_share_only_a_database_and_a_bucket_are_one_site(s3, tmp_path, shared, sume):
    folder = uuid.uuid4().hex
    del shared["SUMEBOARD_DATA_DIR"]
    shared |= {"SUMEBOARD_STORAGE_URL": s3.url(folder), "SUME_API_KEY": API_KEY, "SUME_API_BASE_URL": sume}
    first, second, *workers = machines = [Site(tmp_path / f"machine-{number}", shared) for number in range(4)]
    with ExitStack() as running:
        for machine in machines:
            running.callback(machine.launch("--only", "workers" if machine in workers else "web").stop)
        for machine in machines:
            machine.wait_until_ready()
        first.create_administrator("producer")
        client = running.enter_context(api(first, first.token("producer")))
        browser = running.enter_context(signed_in(first, "producer"))
        browser.base_url = second.url

        photo = client.post("/uploads", files={"file": ("photo.png", picture())}).json()
        jobs = [
            generate(client, "a pan across the sea", "flipbook-mini", duration=2),
            generate(client, "at night", "retouch-1", image_urls=[photo["handle"]]),
            *(generate(client, f"take {number}") for number in range(4)),
        ]
        clip, image, *_ = outputs = wait_for_delivery(client, jobs)
        assert len(httpx.get(f"{sume}/sandbox/charges", trust_env=False).json()) == 6

        whole = client.get(clip["url"]).content
        part = browser.get(f"/files/{clip['id']}/", headers={"Range": "bytes=1000-1999"})
        assert (part.status_code, part.content) == (206, whole[1000:2000])
        assert browser.get(f"/files/{image['id']}/preview/").content[8:12] == b"WEBP"
        assert browser.get(f"/library/{image['id']}/jpeg/").content.startswith(b"\xff\xd8")
        with zipfile.ZipFile(io.BytesIO(browser.get("/library/zip/").content)) as archive:
            assert archive.read("manifest.csv").count(b'"included"') == len([photo, *outputs])

        stored, day = s3.storage(f"{folder}/live"), f"{timezone.now():%Y/%m/%d}"
        name = f"uploads/{day}/{photo['id']}.png"
        assert stored.exists(name)
        assert httpx.get(f"http://{s3.address}/board/{folder}/live/{name}", trust_env=False).status_code == 403
        client.post("/library/trash", json={"ids": [photo["id"]]})
        browser.post(f"/library/trash/empty/{photo['project']}/", data={"as_of": timezone.now().isoformat()})
        assert stored.listdir(f"uploads/{day}") == ([], [])

        said = second.manage("doctor")
    for machine in machines:
        said += machine.output()
        assert not (machine.folder / "data/live/files").exists()
    assert "Traceback" not in said
    assert seaweed.SECRET not in said


def test_a_machine_with_another_key_storage_or_mode_refuses_to_start(tmp_path, shared):
    first = Site(tmp_path, shared)
    first.manage("migrate")
    first.manage("adopt", "storage")

    def refusal_with(command, **differences):
        return refusal(Site(tmp_path, shared | differences).run(*command.split()))

    assert "SUMEBOARD_SECRET_KEY" in refusal_with("up --only workers", SUMEBOARD_SECRET_KEY="")
    assert "other storage" in refusal_with("up --only workers", SUMEBOARD_DATA_DIR=str(tmp_path / "elsewhere"))
    nowhere = f"s3+http://key:secret@127.0.0.1:{free_port()}/board"
    assert "Cannot use the file storage" in refusal_with("up --only workers", SUMEBOARD_STORAGE_URL=nowhere)
    assert "practice jobs" in refusal_with("qcluster", SUME_API_KEY="sume_live_example", SUME_API_BASE_URL=first.url)
