import json

import pytest

from jobs.models import Job, Submission
from sumeboard.accounts.models import Role
from tests.api.conftest import Api

pytestmark = pytest.mark.usefixtures("catalogue")


def order(prompt="a paper boat", **more):
    return {"model": "aurora-2", "input": {"prompt": prompt}} | more


def test_a_repeat_gets_the_original_and_is_charged_once(api, engine, sandbox):
    first, again = api.post("/jobs", order(), "boat"), api.post("/jobs", order(), "boat")
    assert (first.status_code, again.status_code) == (202, 200)
    assert first.json()["id"] == again.json()["id"]
    assert api.post("/jobs", order("a kite"), "boat").status_code == 409
    engine.finish()
    job = api.get(f"/jobs/{first.json()['id']}").json()
    assert (job["status"], job["next_poll_after_seconds"], job["outputs"][0]["archived"]) == ("completed", None, True)
    assert len(sandbox.charges()) == 1


@pytest.mark.parametrize(("path", "body"), [("/jobs", order()), ("/batches", {"jobs": [order()]})])
@pytest.mark.parametrize("key", ["", "k" * 256])
def test_a_create_needs_a_key(api, path, body, key):
    response = api.post(path, body, key)
    assert (response.status_code, response.json()["error"]["code"]) == (400, "idempotency_key_required")
    assert not Job.objects.exists()


def test_a_batch_keeps_its_order_and_its_key(api):
    body = {"jobs": [order(prompt) for prompt in "cab"]}
    first, again = api.post("/batches", body, "set"), api.post("/batches", body, "set")
    assert (first.status_code, again.status_code, again.json()) == (202, 200, first.json())
    assert [job["input"]["prompt"] for job in first.json()["jobs"]] == list("cab")
    assert len(api.get("/jobs", {"batch": first.json()["id"]}).json()["items"]) == 3


def test_max_usd_is_a_ceiling(api):
    price = api.post("/jobs", order()).json()["quote_usd"]
    assert api.post("/jobs", order(max_usd=price)).status_code == 202
    assert api.post("/jobs", order(max_usd=0)).json()["error"]["code"] == "price_over_limit"
    assert api.post("/batches", {"jobs": [order()] * 2, "max_usd": float(price)}).status_code == 409
    assert Job.objects.count() == 2


def test_a_viewer_cannot_spend(member):
    assert Api(member("client", Role.VIEWER)).post("/jobs", order()).status_code == 403
    assert not Job.objects.exists()


def nested(depth):
    return '{"model": "aurora-2", "input": {"prompt": ' + "[" * depth + "]" * depth + "}}"


BAD_INPUT = {
    "cut short": ("/jobs", '{"model": ', 400, "body"),
    "not UTF-8": ("/jobs", b'{"model": "\xff"}', 400, "body"),
    "endless nesting": ("/jobs", nested(100_000), 400, "body"),
    "deep nesting": ("/jobs", nested(800), 422, "prompt"),
    "oversized": ("/jobs", order("a" * 3_000_000), 413, "body"),
    "no body": ("/jobs", "", 422, "body"),
    "a list": ("/jobs", [], 422, "body"),
    "unknown model": ("/jobs", order(model="nothing"), 422, "model"),
    "NUL in model": ("/jobs", order(model="a\x00"), 422, "model"),
    "half a pair in model": ("/jobs", order(model="\ud800"), 422, "model"),
    "number for model": ("/jobs", order(model=3), 422, "model"),
    "text for input": ("/jobs", order(input="a boat"), 422, "input"),
    "empty prompt": ("/jobs", order(" "), 422, "prompt"),
    "NUL in prompt": ("/jobs", order("a\x00b"), 422, "prompt"),
    "half a pair in prompt": ("/jobs", order("\ud800"), 422, "prompt"),
    "unknown option": ("/jobs", order(input={"prompt": "a", "lens": 50}), 422, "lens"),
    "unknown ratio": ("/jobs", order(input={"prompt": "a", "aspect_ratio": "7:3"}), 422, "aspect_ratio"),
    "reserved option": ("/jobs", order(input={"prompt": "a", "mode": "sync"}), 422, "mode"),
    "misspelt limit": ("/jobs", order(maxusd=1), 422, "maxusd"),
    "true for project": ("/jobs", order(project=True), 422, "project"),
    "unknown project": ("/jobs", order(project=2**62), 422, "project"),
    **{
        f"limit of {limit}": ("/jobs", order(max_usd=limit), 422, "max_usd")
        for limit in [-1, "", "cheap", "NaN", float("inf"), "1e999999999", "1e-999999999", "0.0000001", True, [1]]
    },
    "empty batch": ("/batches", {"jobs": []}, 422, "jobs"),
    "huge batch": ("/batches", {"jobs": [order()] * 10_001}, 422, "jobs"),
    "one bad type": ("/batches", {"jobs": [order(), order(model=None)]}, 422, "jobs.1.model"),
    "one bad prompt": ("/batches", {"jobs": [order(), order("")]}, 422, "jobs.1.prompt"),
    "no ids": ("/jobs/wait", {"ids": []}, 422, "ids"),
    "bad id": ("/jobs/wait", {"ids": ["x"]}, 422, "ids.0"),
}


@pytest.mark.parametrize(("path", "body", "status", "field"), BAD_INPUT.values(), ids=BAD_INPUT)
def test_bad_input_names_its_field_and_stores_nothing(api, path, body, status, field):
    response = api.post(path, body if isinstance(body, str | bytes) else json.dumps(body))
    error = response.json()["error"]
    assert (response.status_code, list(error["fields"])) == (status, [field])
    assert field in error["message"]
    assert not Submission.objects.exists()
