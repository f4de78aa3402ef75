import httpx
import pytest

from jobs.sume import Blocked, Limits, OutcomeUnknown, Refused, SumeError, TryLater
from tests.jobs.sume.wire import answering, data, error, job

TABLE = [
    (Refused, 400, "invalid_request bad_request unknown_parameter media_unreadable media_read_unavailable never_seen"),
    (Refused, 502, "image_not_fetchable input_media_unreachable input_media_too_large provider_submission_failed"),
    (Refused, 403, "insufficient_scope open_key_route_not_allowed"),
    (Refused, 404, "not_found job_not_found model_not_found project_not_found"),
    (Refused, 409, "job_failed job_canceled job_generation_already_started job_not_cancelable asset_upload_incomplete"),
    (Refused, 410, "draft_expired"),
    (Refused, 413, "payload_too_large asset_too_large"),
    (Refused, 415, "unsupported_media_type"),
    (Refused, 501, "billing_in_dashboard"),
    (Refused, 503, "provider_not_configured asset_store_not_configured"),
    (Blocked, 401, "unauthorized session_not_accepted api_key_not_accepted never_seen"),
    (Blocked, 402, "insufficient_funds insufficient_credits"),
    (Blocked, 403, "api_key_spend_limit_exceeded"),
    (TryLater, 400, "concurrency_limit_reached"),
    (TryLater, 409, "job_not_completed"),
    (TryLater, 429, "rate_limited queue_full never_seen"),
    (TryLater, 503, "provider_capacity_exceeded"),
    (OutcomeUnknown, 408, "never_seen"),
    (OutcomeUnknown, 409, "idempotency_conflict never_seen"),
    (OutcomeUnknown, 500, "internal_error never_seen"),
    (OutcomeUnknown, 503, "database_busy deploy_draining overloaded replica_not_ready api_key_auth_unavailable"),
]


def failure_of(answer):
    sume, requests = answering(answer)
    with pytest.raises(SumeError) as raised:
        sume.submit("image", b"{}", "key:1")
    assert len(requests) == 1
    return raised.value


@pytest.mark.parametrize(
    ("kind", "status", "code"), [(kind, status, code) for kind, status, codes in TABLE for code in codes.split()]
)
def test_each_code_is_sorted_by_what_to_do_next_and_its_dead_record_is_not_adopted(kind, status, code):
    failure = failure_of(error(status, code, details={"job": job("failed")}))
    assert (type(failure), failure.code) == (kind, code)
    if kind is Blocked:
        assert failure.spends_key == (status != 401)


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        (502, "provider_submission_failed", TryLater),
        (400, "media_read_unavailable", TryLater),
        (500, "internal_error", OutcomeUnknown),
        (503, "overloaded", OutcomeUnknown),
    ],
)
def test_retryable_frees_the_key_only_where_no_job_can_exist(status, code, kind):
    assert type(failure_of(error(status, code, retryable=True))) is kind


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (httpx.ConnectError(""), TryLater),
        (httpx.ConnectTimeout(""), TryLater),
        (httpx.ReadTimeout(""), OutcomeUnknown),
        (httpx.WriteTimeout(""), OutcomeUnknown),
        (httpx.WriteError(""), OutcomeUnknown),
        (httpx.RemoteProtocolError(""), OutcomeUnknown),
        (httpx.Response(502, html="<h1>Bad Gateway</h1>"), OutcomeUnknown),
        (httpx.Response(307, headers={"location": "https://elsewhere.example/"}), OutcomeUnknown),
        (httpx.Response(200), OutcomeUnknown),
        (httpx.Response(202, text='{"data": {"job": {"id": "jo'), OutcomeUnknown),
        (httpx.Response(202, text="[" * 100_000), OutcomeUnknown),
        (data(202, job=None), OutcomeUnknown),
    ],
)
def test_only_a_connection_that_never_opened_proves_that_nothing_was_sent(answer, kind):
    assert type(failure_of(answer)) is kind


def test_a_conflict_leads_to_the_earlier_job():
    sume, _ = answering(error(409, "idempotency_conflict", details={"job_id": "job_earlier"}))
    assert sume.submit("image", b"{}", "key:1").id == "job_earlier"


@pytest.mark.parametrize(("header", "seconds"), [({"retry-after": "30"}, 30), ({"retry-after": "soon"}, 7), ({}, 7)])
def test_retry_after_comes_from_the_header_and_then_the_body(header, seconds):
    details = {"generation_limits": {"concurrency_limit": 2, "queued_jobs_limit": 10}}
    failure = failure_of(error(429, "queue_full", header, retry_after_seconds=7, details=details))
    assert (failure.retry_after, failure.limits) == (seconds, Limits(2, 12))


def test_a_refusal_names_its_fields():
    faults = [{"path": "captions.style", "message": "Required"}, {"path": "", "message": "Too long."}]
    failure = failure_of(error(400, "invalid_request", details={"errors": faults}))
    assert failure.message == "No. captions.style: Required. request: Too long."
