from datetime import UTC, datetime

import pytest

from jobs import wording
from jobs.models import Job, Workspace

PAST, FUTURE = datetime(2000, 1, 1, tzinfo=UTC), datetime(2999, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (Job(status="submitting"), "Sending"),
        (Job(status="submitting", delay_code="timeout"), "Confirming"),
        (Job(status="queued", cancel_requested_at=PAST), "Canceling"),
        (Job(status="completed", cancel_requested_at=PAST, is_slow=True), "Done"),
    ],
)
def test_state(job, words):
    assert wording.state(job) == words


@pytest.mark.parametrize(
    ("job", "words"),
    [
        (Job(), "Price unknown"),
        (Job(quote_micros=2_000, reserved_micros=10_000), "about $0.01"),
        (Job(reserved_micros=30_000), "about $0.03"),
        (Job(quote_micros=2_000, cost_micros=0), "No charge"),
        (Job(cost_micros=1_234_500_000), "$1,234.50"),
        (Job(cost_micros=50_000, cost_is_estimate=True), "$0.05, unconfirmed"),
        (Job(cost_micros=0, cost_is_estimate=True), "Cost unknown"),
    ],
)
def test_cost(job, words):
    assert wording.cost(job) == words


@pytest.mark.parametrize(
    ("job", "workspace", "words"),
    [
        (Job(), Workspace(), "a free slot"),
        (Job(), Workspace(paused_at=PAST), "to be resumed"),
        (Job(), Workspace(send_after=FUTURE, send_delay_code="unreachable"), "cannot be reached"),
        (Job(send_after=FUTURE, delay_code="provider_capacity_exceeded"), Workspace(), "at capacity"),
        (Job(send_after=PAST, delay_code="queue_full"), Workspace(), "a free slot"),
    ],
)
def test_a_waiting_job_says_what_for(job, workspace, words):
    assert words in wording.explanation(job, workspace)


@pytest.mark.parametrize(
    ("status", "code", "columns", "phrases"),
    [
        ("held", "insufficient_funds", {}, ["balance is too low", "Nothing was charged", "Top up"]),
        ("held", "api_key_spend_limit_exceeded", {}, ["spend limit", "Nothing was charged", "Raise the limit"]),
        ("held", "unauthorized", {}, ["rejected the API key", "Nothing was charged", "SUME_API_KEY"]),
        ("held", "outcome_unknown", {"unsettled_since": PAST}, ["It broke.", "may have been charged", "A manager"]),
        ("held", "insufficient_funds", {"unsettled_since": PAST}, ["too low", "may have been charged", "A manager"]),
        ("failed", "invalid_request", {"cost_micros": 0}, ["It broke.", "Nothing was charged", "Change the settings"]),
        ("failed", "provider_error", {"sume_job_id": "job_1"}, ["It broke.", "not confirmed", "Run it again"]),
        ("failed", "content_policy_rejected", {"cost_micros": 50_000}, ["content policy", "charged $0.05", "Reword"]),
    ],
)
def test_trouble_says_what_happened_what_it_cost_and_what_to_do(status, code, columns, phrases):
    words = wording.explanation(Job(status=status, error_code=code, error_message="It broke.", **columns), Workspace())
    assert [phrase for phrase in phrases if phrase not in words] == []


def test_an_unconfirmed_amount_is_not_called_a_charge(make_job):
    job = make_job()
    job.status, job.outputs_known, job.cost_micros, job.cost_is_estimate = "completed", True, 50_000, True
    assert wording.state(job) == "Done, with no files"
    assert wording.explanation(job, Workspace()) == "Sume returned no files, and has not confirmed the cost."
