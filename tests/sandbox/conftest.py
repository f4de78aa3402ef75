import httpx
import pytest

from sumeboard.sandbox import API_KEY, BASE_URL, Sandbox


class Caller(httpx.Client):
    def __init__(self, base_url=BASE_URL, **options):
        super().__init__(base_url=base_url, headers={"authorization": f"Bearer {API_KEY}"}, trust_env=False, **options)

    def submit(self, key="key", router="image", **inputs):
        body = {"model": "aurora-2" if router == "image" else "daydream-3", "prompt": "A harbour", **inputs}
        body = {name: value for name, value in body.items() if value is not None}
        return self.post(f"/v1/{router}-router/generate", json=body, headers={"idempotency-key": key})

    def start(self, *args, **inputs):
        return self.submit(*args, **inputs).raise_for_status().json()["data"]["job"]["id"]

    def data(self, path, **params):
        return self.get(path, params=params).raise_for_status().json()["data"]

    def job(self, job_id):
        return self.data(f"/v1/jobs/{job_id}")["job"]

    def keyless(self, method, url, **options):
        return self.send(httpx.Request(method, url, **options))


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def sandbox(clock):
    sandbox = Sandbox(clock=clock)
    sandbox.switches.render_seconds = 10
    return sandbox


@pytest.fixture
def api(sandbox):
    return Caller(transport=sandbox.transport())
