import hashlib
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from sumeboard.sandbox import API_KEY
from sumeboard.sandbox.errors import KINDS


def code(response):
    return response.json()["error"]["code"]


def test_one_key_is_one_charge_however_many_send_it(api, sandbox):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: api.start(), range(16)))) == 1
    conflict = api.submit(prompt="Another").json()["error"]
    [charge] = sandbox.charges()
    assert (conflict["code"], conflict["details"]["job_id"]) == ("idempotency_conflict", charge.id)
    sandbox.switches.remembers_keys = False
    api.start()
    assert len(sandbox.charges()) == 2


def test_an_empty_balance_spends_the_key(api, sandbox):
    sandbox.switches.balance_usd_micros = 0
    assert api.submit().json()["error"]["details"]["job"]["status"] == "failed"
    sandbox.switches.balance_usd_micros = 10**6
    assert code(api.submit()) == "insufficient_funds"
    api.start("new")
    assert [charge.key for charge in sandbox.charges()] == ["new"]


def test_a_full_queue_frees_the_key_and_jobs_start_as_slots_free(api, sandbox, clock):
    sandbox.switches.running_limit = sandbox.switches.queued_limit = 1
    api.start("a"), api.start("b")
    refused = api.submit("c")
    assert (code(refused), refused.headers["retry-after"]) == ("queue_full", "30")
    began = clock.now
    clock.now += 100
    api.start("c")
    assert [charge.started_at - began for charge in sandbox.charges()] == [0, 10, 100]


def test_capture_and_poster_trail_completion(api, clock):
    job_id = api.start(router="video", resolution="720p", duration=4)
    assert code(api.get(f"/v1/jobs/{job_id}/result")) == "job_not_completed"
    clock.now += 10
    job = api.job(job_id)
    assert (job["status"], job["usage_summary"]["final"], len(job["result"]["artifacts"])) == ("completed", False, 1)
    clock.now += 4
    job = api.job(job_id)
    assert job["usage_summary"]["captured_usd_cents"] == 60
    assert job["result"]["artifacts"][1]["stage"] == "poster"
    assert api.data("/v1/open/balance")["usage_this_month"] == 0.6
    events = api.data(f"/v1/jobs/{job_id}/events")["events"]
    assert [event["type"] for event in events] == ["job.created", "job.started", "job.completed"]


def test_failures_and_timely_cancels_are_refunded(api, sandbox, clock):
    sandbox.switches.running_limit = 1
    before = sandbox.switches.balance_usd_micros
    running, _, queued = api.start("a", prompt="#moderate"), api.start("b", prompt="x #fail"), api.start("c")
    assert sandbox.switches.balance_usd_micros == before - 330_000
    assert code(api.post(f"/v1/jobs/{running}/cancel")) == "job_generation_already_started"
    assert [api.post(f"/v1/jobs/{queued}/cancel").json()["data"]["idempotency_hit"] for _ in "12"] == [False, True]
    clock.now += 20
    assert api.job(running)["error"]["public_reason"] == "content_policy_rejected"
    assert api.data("/v1/open/balance")["balance_usd_micros"] == before


@pytest.mark.parametrize(("prompt", "files"), [("x", 3), ("x #short", 2), ("x #empty", 0)])
def test_artifacts_match_their_checksums(api, clock, prompt, files):
    job_id = api.start(prompt=prompt, num_images=3)
    clock.now += 10
    artifacts = api.data(f"/v1/jobs/{job_id}/result")["result"]["artifacts"]
    digests = {hashlib.sha256(api.keyless("GET", each["url"]).content).hexdigest() for each in artifacts}
    assert digests == {each["checksum_sha256"] for each in artifacts}
    assert len(digests) == files


def test_the_list_pages_newest_first(api):
    ids = [api.start(str(number)) for number in range(3)]
    first = api.data("/v1/jobs", limit=2, status="processing")
    last = api.data("/v1/jobs", limit=2, starting_after=first["next_cursor"])
    assert [job["id"] for job in first["jobs"] + last["jobs"]] == ids[::-1]
    assert "next_cursor" not in last
    assert code(api.get("/v1/jobs?ids=1")) == "unknown_parameter"


CAPTIONS = {"router": "video", "model": "subtitler", "prompt": None, "duration": 5, "video_url": "https://a.test/v"}


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({"negative_prompt": "x"}, "negative_prompt"),
        ({"prompt": " "}, "prompt"),
        ({"num_images": True}, "num_images"),
        ({"quality": "low"}, "quality"),
        ({"image_urls": ["file:///a.png"]}, "image_urls"),
        ({"router": "video", "model": "papercraft-restyle"}, "model"),
        ({"router": "video", "model": "matinee-1", "duration": 5}, "duration"),
        (CAPTIONS, "captions.style"),
        (CAPTIONS | {"captions": {"style": "bold"}, "prompt": "x"}, "prompt"),
    ],
)
def test_bad_input_is_refused_by_field(api, sandbox, inputs, field):
    assert [error["path"] for error in api.submit(**inputs).json()["error"]["details"]["errors"]] == [field]
    assert sandbox.charges() == []


def test_an_upload_is_usable_once_its_bytes_arrive(api):
    grant = api.post("/v1/files/generate-upload-url", json={"content_type": "image/png", "size_bytes": 4}).json()[
        "data"
    ]
    url, headers = grant["public_url"], {"content-type": "image/png"}
    assert api.keyless("PUT", grant["upload_url"], content=b"abc", headers=headers).status_code == 403
    assert api.put(grant["upload_url"], content=b"abcd", headers=headers).status_code == 400
    assert api.submit(image_urls=[url]).status_code == 400
    assert api.keyless("PUT", grant["upload_url"], content=b"abcd", headers=headers).status_code == 200
    assert api.submit(image_urls=[url]).status_code == 202
    assert api.keyless("GET", url, headers={"range": "bytes=1-2"}).content == b"bc"


def test_keys_and_rate_limits(api, sandbox, clock):
    assert api.get("/v1/jobs", headers={"x-api-key": API_KEY}).status_code == 401
    sandbox.switches.writes_per_minute = 1
    assert [api.submit().status_code for _ in "12"] == [202, 429]
    clock.now += 60
    assert api.submit().headers["ratelimit-remaining"] == "0"


@pytest.mark.parametrize("fault", KINDS)
def test_an_injected_refusal_charges_nothing_and_only_money_refusals_spend_the_key(api, sandbox, fault):
    sandbox.inject("submit", fault)
    assert code(api.submit()) == fault
    assert sandbox.charges() == []
    spent = fault in ("insufficient_funds", "insufficient_credits", "api_key_spend_limit_exceeded")
    assert api.submit().is_error == spent


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("fault", ["drop", "timeout", "cut", "html", "empty", "internal_error"])
def test_a_lost_answer_may_hide_a_charge(api, sandbox, fault, after):
    sandbox.inject("submit", fault, after=after)
    with pytest.raises((httpx.HTTPError, ValueError)):
        api.start()
    assert len(sandbox.charges()) == after


def test_spoiled_reads(api, sandbox, clock):
    job_id = api.start()
    clock.now += 10
    sandbox.inject("job", "unknown_state", times=2)
    assert [api.job(job_id)["status"] for _ in "123"] == ["migrating", "migrating", "completed"]
    url = api.job(job_id)["result"]["artifacts"][0]["url"]
    sandbox.inject("download", "corrupt")
    assert api.keyless("GET", url).content != api.keyless("GET", url).content
