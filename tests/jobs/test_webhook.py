import hmac
import json
import time

import pytest
from django.test import Client

from jobs.webhook import LARGEST_BODY

SECRET = "s3cret"
PUBLISHED_AT = 1_700_000_000
PUBLISHED = "sume-v1=babfa8b593140ee3160bea38210f8fea6712e1f6e073328eb52c4e965bc0ab8d"


@pytest.fixture(autouse=True)
def _secret(db, settings):
    settings.SUME_WEBHOOK_SECRET = SECRET


def post(body, signature, timestamp):
    headers = {"x-sume-webhook-signature": signature, "x-sume-webhook-timestamp": str(timestamp)}
    return (
        Client(enforce_csrf_checks=True).post("/webhooks/sume", body, "application/json", headers=headers).status_code
    )


def deliver(body):
    now = int(time.time())
    return post(body, "sume-v1=" + hmac.digest(SECRET.encode(), f"{now}.".encode() + body, "sha256").hex(), now)


def event(job_id, name="job.completed"):
    return json.dumps({"event": name, "job_id": job_id, "status": "OK", "payload": None}).encode()


@pytest.mark.parametrize(
    ("body", "signature", "age", "status"),
    [
        (b"hello", PUBLISHED, 0, 204),
        (b"hello", f"sume-v1={'0' * 64}, {PUBLISHED}", 0, 204),
        (b"hello", f"{PUBLISHED},sume-v1={'0' * 64}", 0, 204),
        (b"hello", PUBLISHED, 300, 204),
        (b"hello", PUBLISHED, 301, 401),
        (b"hello", PUBLISHED, -301, 401),
        (b"hello ", PUBLISHED, 0, 401),
        (b"hello", PUBLISHED[:-1], 0, 401),
        (b"hello", PUBLISHED.replace("v1", "v2"), 0, 401),
        (b"hello", "sume-v1=é", 0, 401),
        (b"hello", "", 0, 401),
    ],
)
def test_the_published_signature_with_rotation_and_tolerance(clock, body, signature, age, status):
    clock.move_to(PUBLISHED_AT + age)
    assert post(body, signature, PUBLISHED_AT) == status


@pytest.mark.parametrize("timestamp", ["", "now", "nan", "9" * 5000], ids=len)
def test_a_timestamp_that_is_no_time_is_refused(timestamp):
    assert post(b"hello", PUBLISHED, timestamp) == 401


def test_the_body_has_a_limit():
    assert [deliver(b"[" * size) for size in (LARGEST_BODY, LARGEST_BODY + 1)] == [204, 413]


def test_without_a_secret_there_is_no_endpoint(settings):
    settings.SUME_WEBHOOK_SECRET = ""
    assert deliver(b"{}") == 404


def test_a_delivery_brings_the_read_forward(engine, sandbox, make_job):
    sandbox.switches.poll_hint = 60
    job = make_job()
    engine.run(6)
    assert deliver(event(sandbox.charges()[0].id)) == 204
    engine.step()
    job.refresh_from_db()
    assert job.status == "completed"


@pytest.mark.parametrize("moments", [[], ["unanswered"], ["rendering"] * 3, ["ended"] * 2])
def test_any_deliveries_in_any_order_end_in_what_sume_says(engine, sandbox, make_job, moments):
    def deliver_if(moment):
        for _ in range(moments.count(moment)):
            assert deliver(event(sandbox.charges()[0].id, "job.failed")) == 204
            engine.step()

    job = make_job()
    [send] = engine.works[0].claim([])
    answer = send.perform()
    deliver_if("unanswered")
    send.record(answer)
    deliver_if("rendering")
    engine.finish()
    deliver_if("ended")
    job.refresh_from_db()
    [charge] = sandbox.charges()
    assert (job.status, len(job.outputs), job.cost_micros) == ("completed", 1, charge.captured_cents * 10_000)
    assert job.events.filter(status="completed").count() == 1
