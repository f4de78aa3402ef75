import pytest

from jobs.actions.budgets import set_budget
from jobs.actions.new_prices import Rise, accept_new_prices, rise
from jobs.actions.resume import resume, resume_sending
from jobs.models import Budget, Job, LedgerEntry
from jobs.money import CENT
from sumeboard.accounts.models import AuditEntry, Notice
from sumeboard.web.problems import Conflict
from tests.spend.money import with_token


@pytest.fixture
def waited(make_job, engine, clock):
    jobs = [make_job("one"), make_job("two")]
    clock.shift(3600)
    return jobs


@pytest.fixture
def held(waited, engine, sandbox):
    sandbox.switches.price_factor = 2
    engine.finish(*waited)
    return waited


def test_a_risen_price_holds_the_jobs_and_tells_their_owner_once(held, sandbox, creator, manager):
    resume_sending(manager)
    assert [job.error_code for job in Job.objects.filter(status="held")] == ["price_rose"] * 2
    assert sandbox.charges() == []
    assert Notice.objects.filter(user=creator.user).count() == 1
    assert rise(creator).to_micros == 2 * rise(creator).from_micros


def test_one_consent_continues_them_all(held, engine, sandbox, creator):
    with pytest.raises(Conflict, match="Accept the new price"):
        resume(creator, held[0].uuid)
    resume(creator, held[0].uuid, accept_charge=True)
    engine.finish(*held)

    assert [job.status for job in held] == ["completed"] * 2
    assert LedgerEntry.objects.total() == sum(charge.captured_cents for charge in sandbox.charges()) * CENT
    assert AuditEntry.objects.filter(topic="consents").count() == 1


def test_consent_does_not_pass_a_budget(held, creator, administrator):
    set_budget(administrator, Budget(micros=3 * held[0].reserved_micros))
    with pytest.raises(Conflict, match="budget"):
        accept_new_prices(creator)
    assert Job.objects.held_for_price().count() == 2


def test_a_capped_token_cannot_agree_to_more_for_jobs_outside_its_cap(held, creator):
    script = with_token(creator)
    set_budget(creator, Budget(token=script.token, micros=0))
    with pytest.raises(Conflict, match="No job of yours"):
        accept_new_prices(script)
    assert Job.objects.held_for_price().count() == 2


@pytest.mark.parametrize("factor", [1, 0.5])
def test_the_same_or_a_lower_price_needs_no_consent(waited, engine, sandbox, factor):
    sandbox.switches.price_factor = factor
    engine.finish(*waited)
    assert (len(sandbox.charges()), sandbox.calls["estimate"]) == (2, 2)


def test_jobs_are_sent_when_no_new_price_can_be_had(waited, engine, sandbox):
    sandbox.inject("estimate", "internal_error", times=10)
    engine.finish(*waited)
    assert len(sandbox.charges()) == 2


def test_the_total_accepted_is_the_total_booked(make_job, engine, sandbox, clock, creator):
    jobs = [make_job(prompt, model="doodle-flash") for prompt in ("one", "two")]
    clock.shift(3600)
    sandbox.switches.price_factor = 6
    engine.finish(*jobs)
    assert "rose from $0.01 to $0.02" in jobs[0].error_message
    assert rise(creator) == Rise(jobs=2, from_micros=2 * CENT, to_micros=4 * CENT)
    assert "$0.04 in all" in accept_new_prices(creator, max_micros=4 * CENT)
    engine.finish(*jobs)
    assert sum(charge.captured_cents for charge in sandbox.charges()) == 4
