"""Each transition has one line, with the job's id and no one's words."""

import logging
import re

import pytest
from django.db import transaction

from jobs import upstream
from jobs.actions.cancel import cancel, cancel_unsent
from jobs.actions.create import create_jobs
from jobs.actions.imports import import_job
from jobs.actions.quote import Order
from jobs.actions.resume import resume, resume_sending
from jobs.models import Job, Status
from jobs.sume.client import submit_body
from sumeboard.sandbox import API_KEY
from tests.jobs.steps import hold_in_doubt, send

pytestmark = pytest.mark.django_db(transaction=True)

PROMPT = "the unannounced sneaker"


@pytest.fixture
def trail(engine, caplog):
    """The statuses logged for a job, once its last is seen to be true and the whole log to be discreet."""
    caplog.set_level(logging.INFO, "jobs")

    def of(job):
        assert "sneaker" not in caplog.text
        assert API_KEY not in caplog.text
        statuses = re.findall(rf"job={job.uuid} status=(\w+) code=[\w-]+$", caplog.text, re.MULTILINE)
        assert statuses[-1] == Job.objects.get(pk=job.pk).status
        return " ".join(statuses)

    return of


@pytest.mark.parametrize(
    ("tag", "fault", "expected"),
    [
        ("", None, "waiting submitting queued processing completed"),
        ("#moderate", None, "waiting submitting queued processing failed"),
        ("", "invalid_request", "waiting submitting failed"),
        ("", "queue_full", "waiting submitting waiting submitting queued processing completed"),
        ("", "drop", "waiting submitting submitting queued processing completed"),
    ],
)
def test_the_engines_moves(engine, sandbox, make_job, trail, tag, fault, expected):
    job = send(make_job(f"{PROMPT} {tag}"), sandbox, fault)
    engine.finish()
    assert trail(job) == expected


def test_a_batch_created_and_canceled_in_bulk(creator, trail):
    orders = [Order("aurora-2", {"prompt": PROMPT})] * 3
    for _ in range(2):
        jobs = create_jobs(creator, orders, key="once", as_batch=True).jobs
        cancel_unsent(creator)
    assert [trail(job) for job in jobs] == ["waiting canceled"] * 3


def test_jobs_held_and_resumed_together(engine, sandbox, make_job, manager, trail):
    jobs = [send(make_job(PROMPT), sandbox, "insufficient_funds") for _ in range(2)]
    resume_sending(manager)
    assert [trail(job) for job in jobs] == ["waiting submitting held waiting"] * 2


def test_jobs_held_together_for_a_new_price(engine, sandbox, make_job, creator, trail):
    jobs = [make_job(PROMPT) for _ in range(2)]
    sandbox.switches.price_factor = 2
    engine.clock.shift(3600)
    engine.step()
    resume(creator, jobs[0].uuid, accept_charge=True)
    assert [trail(job) for job in jobs] == ["waiting held waiting"] * 2


def test_cancels_here_at_sume_and_in_doubt(engine, sandbox, make_job, manager, trail):
    sandbox.switches.running_limit = 0
    doubtful = hold_in_doubt(make_job(PROMPT), sandbox, engine, sume_has_it=False)
    jobs = [make_job(PROMPT), send(make_job(PROMPT), sandbox), doubtful]
    for job in jobs:
        cancel(manager, job.uuid, accept_charge=True)
    assert [trail(job) for job in jobs] == [
        "waiting canceled",
        "waiting submitting queued canceled",
        "waiting submitting held canceled",
    ]


def test_an_import(engine, administrator, project, trail):
    remote = upstream.sume().submit("image", submit_body("aurora-2", {"prompt": PROMPT}, ""), "made elsewhere")
    job = import_job(administrator, remote, project)
    engine.clock.shift(60)
    engine.finish()
    assert trail(job) == "queued completed"


def test_neither_a_move_that_is_rolled_back_nor_a_code_that_is_prose_is_logged(make_job, trail):
    job = make_job(PROMPT)
    with job.locked():
        job.end_unaccepted(Status.CANCELED, "Canceled.")
        transaction.set_rollback(True)
    with job.locked():
        job.end_unaccepted(Status.FAILED, "Refused.", error_code=f"Cannot draw\n{PROMPT}")
    assert trail(job) == "waiting failed"
