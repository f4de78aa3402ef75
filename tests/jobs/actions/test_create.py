import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django_q.models import OrmQ

from jobs.actions import create
from jobs.actions.create import create_jobs, run_again
from jobs.actions.quote import MOST_JOBS, Order
from jobs.models import Batch, CatalogueModel, Job, Submission
from sumeboard.accounts.models import Project, Role
from sumeboard.web.problems import Conflict, Forbidden, Invalid, Problem

pytestmark = pytest.mark.usefixtures("catalogue")

KITE = Order("aurora-2", {"prompt": "a kite", "resolution": "1K"})


def test_a_create_stores_a_priced_job_and_leaves_sending_to_a_slice(
    creator, sandbox, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        job = create_jobs(creator, [KITE], key="k").jobs.get()
    assert (job.status, job.quote_micros, job.reserved_micros) == ("waiting", 30_000, 30_000)
    assert (sandbox.calls["submit"], OrmQ.objects.count()) == (0, 1)


def test_a_repeat_gets_the_original_even_after_the_model_is_switched_off(creator, engine, sandbox):
    first = create_jobs(creator, [KITE], key="k")
    CatalogueModel.objects.update(enabled=False)
    again = create_jobs(creator, [Order(KITE.model, dict(reversed(KITE.input.items())))], key="k")
    assert (first.repeated, again.repeated, list(again.jobs)) == (False, True, list(first.jobs))
    engine.finish()
    assert len(sandbox.charges()) == 1


@pytest.mark.django_db(transaction=True)
def test_repeats_at_the_same_instant_make_one_batch(creator, engine, sandbox, monkeypatch):
    together, quote = threading.Barrier(4), create.quote

    def quote_together(*args, **options):
        together.wait(10)  # Each has by now found no earlier request.
        return quote(*args, **options)

    def press(_):
        try:
            return create_jobs(creator, [KITE] * 2, key="k", as_batch=True)
        finally:
            connections.close_all()

    monkeypatch.setattr(create, "quote", quote_together)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(press, range(4)))
    assert sorted(answer.repeated for answer in answers) == [False, True, True, True]
    assert {answer.submission.batch_id for answer in answers} == {Batch.objects.get().pk}
    engine.finish()
    assert len(sandbox.charges()) == 2


def test_a_key_is_one_persons_and_one_requests(creator, manager):
    create_jobs(creator, [KITE], key="k")
    assert not create_jobs(manager, [KITE], key="k").repeated
    elsewhere = Project.objects.create(name="Other").pk
    for orders, options in [([Order("aurora-2", {"prompt": "a boat"})], {}), ([KITE], {"project_id": elsewhere})]:
        with pytest.raises(Conflict, match="already used"):
            create_jobs(creator, orders, key="k", **options)
    assert Job.objects.count() == 2


@pytest.mark.parametrize(
    ("orders", "options", "problem", "words"),
    [
        ([KITE], {"key": ""}, Problem, "Idempotency-Key"),
        ([KITE], {"key": "k" * 256}, Problem, "Idempotency-Key"),
        ([KITE], {"key": "k\0"}, Problem, "Idempotency-Key"),
        ([], {}, Invalid, "jobs: "),
        ([KITE] * (MOST_JOBS + 1), {}, Invalid, "jobs: "),
        ([Order("no\0such", {})], {}, Invalid, "model: "),
        ([KITE, Order("aurora-2", {"prompt": ""})], {"as_batch": True}, Invalid, "jobs.1.prompt: "),
        ([KITE], {"project_id": 2**70}, Invalid, "project: "),
        ([KITE] * 2, {"max_micros": 59_999}, Conflict, r"\$0.06, which is over"),
    ],
)
def test_a_refusal_stores_nothing(creator, orders, options, problem, words):
    with pytest.raises(problem, match=words):
        create_jobs(creator, orders, **{"key": "k"} | options)
    assert [model.objects.count() for model in (Job, Batch, Submission)] == [0, 0, 0]


def test_an_unknown_price_stops_only_a_request_with_a_limit(creator, sandbox):
    sandbox.inject("estimate", "html", times=2)
    with pytest.raises(Conflict, match="no price"):
        create_jobs(creator, [KITE], key="k", max_micros=10**9)
    assert create_jobs(creator, [KITE], key="k").jobs.get().quote_micros is None


def test_a_viewer_cannot_generate(member):
    with pytest.raises(Forbidden):
        create_jobs(member("guest", Role.VIEWER), [KITE], key="k")


def test_run_again_is_one_new_charge_and_only_for_an_ended_job(creator, make_job, engine, sandbox):
    job = make_job()
    with pytest.raises(Conflict, match="has not ended"):
        run_again(creator, job.uuid, key="again")
    engine.finish()
    for _ in range(2):
        run_again(creator, job.uuid, key="again")
    engine.finish()
    first, second = sandbox.charges()
    assert (first.body == second.body, first.key == second.key) == (True, False)
