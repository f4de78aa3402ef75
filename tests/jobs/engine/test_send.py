import json

import pytest
from django.db import connection

from jobs import upstream
from jobs.actions.cancel import cancel
from jobs.engine.send import Send
from jobs.models import Job, Status, Workspace
from tests.jobs.steps import assert_paid_once_and_collected, claim_send, fresh, send


def test_the_key_is_the_jobs_uuid_and_a_counter(make_job, sandbox, engine):
    job = make_job()
    assert sandbox.calls["submit"] == 0
    engine.finish()
    assert [charge.key for charge in sandbox.charges()] == [f"{job.uuid}:1"]
    assert_paid_once_and_collected(job, sandbox)


def test_the_body_is_stored_before_it_is_sent_and_no_transaction_is_open_meanwhile(make_job, sandbox, engine):
    job, seen = make_job("a paper boat, 紙の船"), []
    depth = len(connection.atomic_blocks)
    sandbox.on_accept = lambda _: seen.append((Job.objects.get(), len(connection.atomic_blocks)))
    engine.step()
    [(stored, depth_when_sent)] = seen
    assert (stored.status, bytes(stored.body)) == (Status.SUBMITTING, sandbox.charges()[0].body)
    assert json.loads(bytes(stored.body))["prompt"] == job.prompt
    assert depth_when_sent == depth


def test_a_resend_has_the_same_key_and_bytes_even_if_the_settings_changed(make_job, sandbox, engine, settings):
    job = send(make_job(), sandbox, "drop")
    first_body = bytes(job.body)
    settings.SUME_WEBHOOK_URL = "https://studio.example/webhooks/sume"
    engine.finish()
    assert [(charge.key, charge.body) for charge in sandbox.charges()] == [(f"{job.uuid}:1", first_body)]


def test_only_one_of_two_slices_gets_to_send(make_job, sandbox, engine):
    job = make_job()
    as_the_other_saw_it = Job.objects.get()
    first = claim_send(job)
    assert claim_send(as_the_other_saw_it) is None
    engine.run(20, every=5)
    assert sandbox.calls["submit"] == 0
    first.run()
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        ("queue_full", 30),
        ("concurrency_limit_reached", 30),
        ("rate_limited", 5),
        ("provider_capacity_exceeded", 10),
        ("provider_submission_failed", 5),
        ("unreachable", 2),
    ],
)
def test_try_later_waits_as_told_and_keeps_the_key(make_job, sandbox, engine, clock, fault, seconds):
    job = send(make_job(), sandbox, fault)
    assert (job.status, job.unsettled) == (Status.WAITING, False)
    clock.shift(seconds - 0.5)
    engine.step()
    assert sandbox.charges() == []
    clock.shift(0.5)
    engine.step()
    assert [charge.key for charge in sandbox.charges()] == [f"{job.uuid}:1"]


@pytest.mark.parametrize("fault", ["invalid_request", "insufficient_scope", "provider_not_configured", "draft_expired"])
def test_a_refusal_fails_the_job_for_nothing(make_job, sandbox, engine, fault):
    job = send(make_job(), sandbox, fault)
    engine.finish(job)
    assert (job.status, job.error_code, job.cost_micros) == (Status.FAILED, fault, 0)
    assert (sandbox.calls["submit"], sandbox.charges()) == (1, [])


@pytest.mark.parametrize("fault", ["insufficient_funds", "api_key_spend_limit_exceeded", "unauthorized"])
def test_account_trouble_holds_the_job_and_pauses_all_sending(make_job, sandbox, engine, fault):
    job, other = send(make_job(), sandbox, fault), make_job()
    engine.run(7200, every=1800)
    assert (fresh(job).status, job.error_code, fresh(other).status) == (Status.HELD, fault, Status.WAITING)
    assert (Workspace.load().pause_code, sandbox.calls["submit"]) == (fault, 1)


@pytest.mark.parametrize(
    "refusal", ["invalid_request", "queue_full", "rate_limited", "unreachable", "unauthorized", "insufficient_funds"]
)
def test_a_refused_resend_says_nothing_about_the_first_send(make_job, sandbox, engine, clock, refusal):
    sandbox.switches.list_allowed = False
    job = send(make_job(), sandbox, "drop", after=True)
    clock.shift(2)
    engine.step()
    send(job, sandbox, refusal)
    assert (job.sends, job.unsettled, job.key_counter) == (2, True, 1)
    assert job.status == (Status.HELD if refusal == "insufficient_funds" else Status.SUBMITTING)
    sandbox.switches.list_allowed = True
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_a_job_that_cannot_be_sent_does_not_stall_the_next(make_job, sandbox, engine, monkeypatch):
    broken, job = make_job("broken"), make_job()
    claim = Send.claim
    monkeypatch.setattr(Send, "claim", lambda job, sume: 1 / 0 if job == broken else claim(job, sume))
    engine.run(10, every=2)
    assert_paid_once_and_collected(job, sandbox)


class TestASenderThatWakesLate:
    @pytest.fixture(autouse=True)
    def forgetful(self, sandbox):
        sandbox.switches.remembers_keys = False

    def test_does_not_send_what_others_have_resent(self, make_job, sandbox, engine):
        job = make_job()
        frozen = claim_send(job)
        engine.run(80, every=5)
        frozen.run()
        engine.finish()
        assert sandbox.calls["submit"] == 1
        assert_paid_once_and_collected(job, sandbox)

    def test_does_not_send_what_was_canceled(self, make_job, sandbox, engine, creator):
        job = make_job()
        frozen = claim_send(job)
        cancel(creator, job.uuid)
        engine.run(180, every=15)
        frozen.run()
        assert (fresh(job).status, job.cost_micros, sandbox.calls["submit"]) == (Status.CANCELED, 0, 0)

    def test_leaves_a_finished_job_alone(self, make_job, sandbox, engine):
        job = make_job()
        frozen = claim_send(job)
        answer = frozen.perform()
        engine.finish()
        frozen.record(answer)
        assert fresh(job).status == Status.COMPLETED
        assert_paid_once_and_collected(job, sandbox)

    def test_cannot_undo_a_newer_send_with_an_old_refusal(self, make_job, sandbox, engine, clock):
        job = make_job()
        frozen = claim_send(job)
        sandbox.inject("submit", "invalid_request")
        refusal = frozen.perform()
        clock.shift(61)
        engine.step()
        send(job, sandbox, "drop", after=True)
        frozen.record(refusal)
        engine.finish()
        assert_paid_once_and_collected(job, sandbox)

    def test_has_its_result_collected_if_it_froze_with_the_request_half_out(
        self, make_job, sandbox, engine, creator, monkeypatch
    ):
        job = make_job()
        stream = upstream.http().stream

        def freeze_first(method, *args, **options):
            if method == "POST":
                cancel(creator, job.uuid)
                engine.run(180, every=15)
                assert fresh(job).status == Status.CANCELED
            return stream(method, *args, **options)

        monkeypatch.setattr(upstream.http(), "stream", freeze_first)
        claim_send(job).run()
        engine.finish()
        assert fresh(job).status == Status.CANCELED
        assert_paid_once_and_collected(job, sandbox)
