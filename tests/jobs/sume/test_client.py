import json
import time

import httpx
import pytest

from jobs.sume import Balance, Limits, OutcomeUnknown, State, SumeError, TryLater
from jobs.sume.client import Rest
from tests.jobs.sume.wire import BASE_URL, CLIP, KEY, POSTER, answering, data, error, job, usage


def read(status, **members):
    return answering(data(job=job(status, **members)))[0].job("job_1")


@pytest.mark.parametrize("status", [200, 202])
def test_a_submit_sends_the_exact_bytes_under_the_key(status):
    limits = {"concurrency_limit": 10, "queued_jobs_limit": 50, "accepted_generation_jobs_limit": 60}
    hold = {"credits": 26, "usd": "0.42"}
    sume, requests = answering(data(status, job=job(), next_poll_after_seconds=2, usage=hold, generation_limits=limits))
    remote = sume.submit("video", b'{"model": "m"}', "key:1")
    assert (remote.id, remote.state, remote.poll_hint) == ("job_1", State.QUEUED, 2)
    assert (remote.held_micros, remote.limits, remote.cost_is_final) == (420_000, Limits(10, 60), False)
    [request] = requests
    assert (request.url, request.content) == (f"{BASE_URL}/v1/video-router/generate", b'{"model": "m"}')
    assert (request.headers["idempotency-key"], request.headers["authorization"]) == ("key:1", f"Bearer {KEY}")
    assert "x-api-key" not in request.headers


@pytest.mark.parametrize("junk", [None, "many", [1], {"a": 1}, True, "1e308", "NaN"])
def test_an_accepted_job_survives_members_of_any_shape(junk):
    members = dict.fromkeys(["result", "error", "usage_summary", "created_at", "started_at"], junk)
    sume, _ = answering(data(202, job=job(**members), usage={"usd": junk}, generation_limits=junk))
    remote = sume.submit("video", b"{}", "key:1")
    assert (remote.id, remote.held_micros, remote.artifacts) == ("job_1", None, None)


def test_a_completed_job_has_its_files_cost_and_duration():
    remote = read(
        "completed",
        started_at="2026-03-01T10:00:05.000Z",
        completed_at="2026-03-01T10:01:05.500Z",
        result={"artifacts": [CLIP, POSTER, POSTER | {"id": "artf_mask", "stage": "mask"}]},
        usage_summary=usage("captured", final=True, captured=40),
    )
    assert (remote.render_seconds, remote.cost_is_final, remote.captured_micros) == (60.5, True, 400_000)
    files = [(file.content_type, file.size, file.sha256, file.is_poster) for file in remote.artifacts]
    assert files == [("video/mp4", 4096, "ab" * 32, False), ("image/jpeg", 512, "", True)]


def test_files_need_only_an_id_a_type_and_a_link():
    bare = [{name: file[name] for name in ("id", "type", "url")} for file in (CLIP, POSTER)]
    files = read("completed", result={"artifacts": bare}).artifacts
    assert [(file.content_type, file.is_poster) for file in files] == [("video/mp4", False), ("image/jpeg", True)]


def test_a_failure_has_a_storable_reason_and_its_refund_costs_nothing():
    reason = {"code": "generation_rejected", "public_reason": "content_policy_rejected", "message": "No\0pe."}
    remote = read("failed", error=reason, usage_summary=usage("refunded", final=True, captured=42))
    assert (remote.failure.code, remote.failure.message) == ("content_policy_rejected", "Nope.")
    assert remote.captured_micros == 0


@pytest.mark.parametrize(
    ("members", "state"),
    [
        ({"status": "IN_QUEUE"}, State.QUEUED),
        ({"status": "IN_PROGRESS"}, State.PROCESSING),
        ({"status": "CANCELLED"}, State.CANCELED),
        ({"status": "IN_QUEUE", "sume_status": "processing"}, State.PROCESSING),
        ({"status": "MIGRATING", "terminal": True}, None),
    ],
)
@pytest.mark.parametrize("wrapped", [True, False])
def test_states_are_read_in_each_vocabulary(members, state, wrapped):
    body = {"job_id": "job_1"} | members
    sume, _ = answering(httpx.Response(200, json={"data": body} if wrapped else body))
    assert sume.status("job_1").state is state


@pytest.mark.parametrize(("own", "header", "hint"), [(3, "4", 3), (None, "4", 4), (None, "", 5)])
def test_the_order_of_poll_hints(own, header, hint):
    hints = {"next_poll_after_seconds": own, "recommended_poll_interval_seconds": 5}
    sume, _ = answering(data(200, {"x-sume-poll-after": header}, job=job(), **hints))
    assert sume.status("job_1").poll_hint == hint


@pytest.mark.parametrize("reads", [1, 2, 3])
def test_following_stops_at_the_first_answer_with_files_and_stays_on_our_host(reads):
    result = {"artifacts": [CLIP]}
    bare = [data(job=job("completed"), result_url="https://elsewhere.example/") for _ in range(reads - 1)]
    sume, requests = answering(*bare, data(job=job("completed", result=result), result=result))
    assert [file.id for file in sume.follow("job_1").artifacts] == ["artf_clip"]
    views = ["/status", "", "/result"][:reads]
    assert [request.url for request in requests] == [f"{BASE_URL}/v1/jobs/job_1{view}" for view in views]


def test_the_list_is_paged_and_an_unreadable_one_is_never_empty():
    sume, requests = answering(data(jobs=[job()], next_cursor="next"), data(jobs=None), data(jobs=[{}]))
    page = sume.jobs(state=State.QUEUED, after="last")
    assert ([row.key for row in page.jobs], page.next_cursor) == (["key:1"], "next")
    assert dict(requests[0].url.params) == {"limit": "100", "status": "queued", "starting_after": "last"}
    for _ in range(2):
        with pytest.raises(OutcomeUnknown):
            sume.jobs()


@pytest.mark.parametrize(
    ("seconds", "resolution", "micros"), [(8, "720p", 785_000), (5, "720p", None), (8, "480p", None)]
)
def test_an_estimate_counts_only_if_it_priced_what_was_asked(seconds, resolution, micros):
    sume, requests = answering(
        data(usd_micros=785_000, billing={"duration_seconds": seconds, "resolution": resolution})
    )
    inputs = {"duration": 8, "resolution": "720p"}
    assert sume.estimate("m", inputs) == micros
    assert json.loads(requests[0].content) == {"model": "m", "input": inputs}


@pytest.mark.parametrize(
    ("answers", "balance"),
    [
        ([data(balance=0, balance_usd_micros=0)], Balance(0)),
        ([error(404, "not_found"), data(balance={"available_usd": "12.50"})], Balance(12_500_000)),
        ([error(403, "open_key_route_not_allowed"), error(403, "insufficient_scope")], None),
    ],
)
def test_the_balance_comes_from_whichever_route_the_key_may_use(answers, balance):
    assert answering(*answers)[0].balance() == balance


def test_reads_and_writes_rest_separately_when_their_budget_is_spent(clock):
    spent = {"ratelimit-remaining": "0", "ratelimit-reset": "40"}
    sume, _ = answering(data(200, spent, job=job()), error(429, "rate_limited", {"retry-after": "9"}))
    sume.job("job_1")
    assert sume.rest == Rest(reads=time.time() + 40)
    with pytest.raises(TryLater):
        sume.cancel("job_1")
    assert sume.rest == Rest(reads=time.time() + 40, writes=time.time() + 9)


def test_nothing_is_sent_once_the_time_is_up(clock):
    sume, requests = answering()
    bounded = sume.within(28)
    clock.shift(29)
    with pytest.raises(TryLater):
        bounded.submit("image", b"{}", "key:1")
    assert requests == []


def test_an_answer_that_trickles_in_is_given_up(clock):
    def trickle():
        while True:
            clock.shift(10)
            yield b" "

    with pytest.raises(OutcomeUnknown, match="in time"):
        answering(httpx.Response(202, content=trickle()))[0].submit("image", b"{}", "key:1")


@pytest.mark.parametrize(
    "answer",
    [
        error(401, "unauthorized", message=f"{KEY} is revoked", details={"key": KEY}),
        httpx.Response(502, text=f"Authorization: Bearer {KEY}"),
        httpx.LocalProtocolError(f"Illegal header value {KEY}"),
    ],
)
def test_the_key_is_in_no_error_log_or_repr(answer, caplog):
    caplog.set_level("DEBUG")
    sume, _ = answering(answer)
    with pytest.raises(SumeError) as raised:
        sume.job("job_1")
    failure = raised.value
    assert failure.__cause__ is None
    assert KEY not in f"{failure!r} {failure.details.raw} {sume!r} {sume.identity} {caplog.text}"
