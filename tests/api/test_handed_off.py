"""Waits and files are answered from the event loop, so these go through the real ASGI application."""

import asyncio
import hashlib
import uuid

import httpx
import pytest

from jobs.actions import wait
from jobs.actions.cancel import cancel
from jobs.models import Job
from sumeboard.accounts.models import Membership, Project
from sumeboard.api import reading
from sumeboard.asgi import THREADS, application
from sumeboard.library import request_size
from tests.api.conftest import Api
from tests.library.media import picture

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def site(api):
    transport = httpx.ASGITransport(application)
    return httpx.AsyncClient(transport=transport, base_url="http://testserver/api/v1", headers=api.headers)


def waiting(site, *jobs, **options):
    return site.post("/jobs/wait", json={"ids": [str(job.uuid) for job in jobs], **options})


async def until_waits_number(count):
    async with asyncio.timeout(20):
        while len(wait._watchers.get(asyncio.get_running_loop(), wait.Watcher()).waits) != count:
            await asyncio.sleep(0.01)


def test_waits_outnumber_the_threads_and_end_with_their_jobs(site, creator, make_job):
    slow, fast = make_job(), make_job()

    async def scenario():
        waits = []
        for count in range(1, THREADS + 5):
            waits.append(asyncio.create_task(waiting(site, slow, fast, wait_for="any")))
            await until_waits_number(count)
        await wait.in_database_thread(lambda: cancel(creator, fast.uuid))
        return await asyncio.gather(*waits), await waiting(site, slow, fast, timeout_seconds=0.05)

    for_any, for_all = asyncio.run(scenario())
    for response, timed_out in [*((each, False) for each in for_any), (for_all, True)]:
        assert response.json()["timed_out"] is timed_out
        assert [job["status"] for job in response.json()["jobs"]] == ["waiting", "canceled"]


def test_a_wait_ends_when_its_caller_leaves(api, make_job):
    response = api.post("/jobs/wait", {"ids": [str(make_job().uuid)]}).response
    sent = []

    async def receive():
        await until_waits_number(1)
        return {"type": "http.disconnect"}

    async def scenario():
        await response({"type": "http"}, receive, sent.append)
        await until_waits_number(0)

    asyncio.run(scenario())
    assert sent == []


def test_someone_removed_during_a_wait_is_not_shown_the_job(site, creator, manager, make_job):
    job = make_job()

    async def scenario():
        answer = asyncio.create_task(waiting(site, job))
        await until_waits_number(1)
        await wait.in_database_thread(Membership.objects.filter(user=creator.user).delete)
        await wait.in_database_thread(lambda: cancel(manager, job.uuid))
        return await answer

    response = asyncio.run(scenario())
    assert (response.status_code, response.json()["error"]["code"]) == (404, "not_found")


@pytest.mark.parametrize(("options", "status"), [({}, 404), ({"timeout_seconds": 56}, 422), ({"wait_for": "x"}, 422)])
def test_a_wait_that_cannot_work_is_refused_at_once(api, options, status):
    assert api.post("/jobs/wait", {"ids": [str(uuid.uuid4())], **options}).status_code == status


def test_an_output_is_served_whole_or_in_part_to_its_project_alone(site, api, member, make_job, engine):
    job = make_job()
    engine.finish()
    [output] = api.get(f"/jobs/{job.uuid}").json()["outputs"]
    whole = asyncio.run(site.get(output["url"]))
    part = asyncio.run(site.get(output["url"], headers={"Range": "bytes=2-5"}))
    assert hashlib.sha256(whole.content).hexdigest() == output["sha256"]
    assert whole.headers["Content-Type"] == output["content_type"]
    assert (part.status_code, part.content) == (206, whole.content[2:6])

    outsider = Api(member("outsider", project=Project.objects.create(name="Autumn")))
    assert outsider.get(f"/files/{output['id']}").status_code == 404
    assert api.client.get(output["url"], headers={"Authorization": ""}).status_code == 401


async def in_chunks(content, times=1):
    for _ in range(times):
        for start in range(0, len(content), 50_000):
            yield content[start : start + 50_000]


def test_a_chunked_body_is_read_up_to_the_limit(site, catalogue):
    def send(content):
        return asyncio.run(site.post("/jobs", content=content, headers={"Idempotency-Key": "first"}))

    created = send(in_chunks(b'{"model": "aurora-2", "input": {"prompt": "a kite"}}'))
    assert (created.request.headers["Transfer-Encoding"], created.status_code) == ("chunked", 202)
    assert send(in_chunks(b" " * 50_000, times=10**9)).json()["error"]["code"] == "body_too_large"
    assert Job.objects.get().prompt == "a kite"


def test_a_chunked_upload_is_read_up_to_the_limit(site, monkeypatch):
    form = httpx.Request("POST", "/", files={"file": ("kite.png", picture())})

    def send(content):
        return asyncio.run(
            site.post("/uploads", content=content, headers={"Content-Type": form.headers["Content-Type"]})
        )

    assert send(in_chunks(form.read())).json()["name"] == "kite.png"
    for module in (reading, request_size):
        monkeypatch.setattr(module, "MOST_REQUEST_BYTES", 100_000)
    assert send(in_chunks(b" " * 50_000, times=10**9)).status_code == 413
