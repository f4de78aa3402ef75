from datetime import UTC, datetime

import pytest

from jobs.actions.budgets import may_set, standings
from jobs.actions.cancel import cancel
from jobs.actions.create import create_jobs
from jobs.budgeting import OverBudget
from jobs.models import Job, LedgerEntry
from sumeboard.accounts.actions.projects import remove_member, set_member
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Notice, Project, Role
from sumeboard.web.problems import Conflict, Forbidden
from tests.spend.money import FIFTH_OF_A_CENT, THIRTY_CENTS, THREE_CENTS, finance, limit, micros, order, with_token

pytestmark = pytest.mark.usefixtures("catalogue")


def admits(actor, what=THIRTY_CENTS, project=None):
    try:
        order(actor, what, project)
    except OverBudget:
        return False
    return True


@pytest.fixture
def script(creator):
    return with_token(creator)


@pytest.fixture
def subjects(script, project):
    return {
        "site": {},
        "project": {"project": project},
        "person": {"user": script.user},
        "token": {"token": script.token},
    }


@pytest.mark.parametrize(
    ("scope", "others_admitted"),
    [
        ("site", set()),
        ("project", {"elsewhere"}),
        ("person", {"colleague"}),
        ("token", {"elsewhere", "colleague", "by hand"}),
    ],
)
def test_a_budget_stops_its_own_subject_and_no_other(
    scope, others_admitted, subjects, script, administrator, manager, project
):
    other = Project.objects.create(name="Pitch")
    Membership.objects.create(user=script.user, project=other)
    limit(administrator, "0.60", **subjects[scope])
    assert [admits(script, project=project) for _ in range(3)] == [True, True, False]
    person = Actor(script.user)
    others = {"elsewhere": (person, other), "colleague": (manager, project), "by hand": (person, project)}
    assert {name for name, (actor, where) in others.items() if admits(actor, project=where)} == others_admitted


@pytest.mark.parametrize(
    ("scope", "period"),
    [
        *((scope, period) for scope in ("site", "project", "person", "token") for period in ("month", "total")),
        ("token", "day"),
    ],
)
def test_a_period_starts_at_the_sites_midnight(scope, period, subjects, script, administrator, clock, settings):
    settings.TIME_ZONE = "Pacific/Auckland"  # 13 hours ahead of UTC in January.
    limit(administrator, "0.30", period=period, **subjects[scope])

    def admits_at(day, hour, minute):
        clock.move_to(datetime(2027, 1, day, hour, minute, tzinfo=UTC))
        return admits(script)

    assert admits_at(29, 11, 0)
    assert not admits_at(30, 10, 59)
    assert admits_at(30, 11, 0) == (period == "day")
    assert not admits_at(31, 10, 59)
    assert admits_at(31, 11, 0) == (period != "total")


def test_each_job_reserves_a_whole_cent_as_sume_does(administrator, creator, engine, sandbox):
    budget = limit(administrator, "0.03")
    assert [admits(creator, FIFTH_OF_A_CENT) for _ in range(4)] == [True, True, True, False]
    engine.finish()
    assert [charge.captured_cents for charge in sandbox.charges()] == [1, 1, 1]
    assert budget.used_micros() == micros("0.03")


def test_a_batch_that_does_not_fit_stores_nothing(administrator, creator):
    limit(administrator, "1.00")
    with pytest.raises(OverBudget):
        create_jobs(creator, [THIRTY_CENTS] * 4, key="four", as_batch=True)
    assert not Job.objects.exists()
    assert not LedgerEntry.objects.exists()


def test_a_free_cancel_gives_the_room_back(administrator, creator):
    limit(administrator, "0.30")
    cancel(creator, order(creator).uuid)
    assert [admits(creator), admits(creator)] == [True, False]


def test_a_repeat_gets_its_job_although_the_budget_is_now_full(administrator, creator):
    limit(administrator, "0.30")
    first, second = (create_jobs(creator, [THIRTY_CENTS], key="same") for _ in range(2))
    assert second.repeated
    assert second.jobs.get() == first.jobs.get()


def test_a_job_with_no_price_cannot_pass_a_budget(administrator, creator, sandbox):
    sandbox.inject("estimate", "not_found", times=9)
    assert order(creator).quote_micros is None
    limit(administrator, "1000")
    with pytest.raises(Conflict, match="no price, so this cannot be kept within the site’s monthly budget") as refusal:
        order(creator)
    assert refusal.value.code == "price_unknown"
    assert Job.objects.count() == 1


@pytest.mark.parametrize(
    ("scope", "name", "who"),
    [
        ("site", "the site’s monthly budget", "An administrator or finance"),
        ("project", "the monthly budget of project “General”", "A manager of the project"),
        ("person", "the monthly cap on designer", "An administrator, finance or the manager of all their projects"),
        ("token", "the monthly cap on token “Script”", "The token’s owner"),
    ],
)
def test_a_refusal_names_the_tightest_budget_what_is_left_and_who_can_raise_it(
    scope, name, who, subjects, script, administrator
):
    limit(administrator, "0.55", period="total")
    limit(administrator, "0.50", **subjects[scope])
    order(script)
    with pytest.raises(OverBudget) as refusal:
        order(script)
    assert refusal.value.message == f"This needs $0.30, but {name} has $0.20 left of $0.50. {who} can raise it."


def test_warnings_come_once_at_80_and_once_at_100_percent(manager, creator, project):
    limit(manager, "0.30", project=project)
    told = []
    for _ in range(12):
        admits(creator, THREE_CENTS)
        told.append(Notice.objects.filter(user=manager.user).count())
    assert told == [0] * 7 + [1, 1, 2, 2, 2]
    name = "The monthly budget of project “General”"
    assert list(Notice.objects.order_by("pk").values_list("title", "path")) == [
        (f"{name} is 80% used", "/spend/budgets/"),
        (f"{name} has run out", "/spend/budgets/"),
    ]


def test_a_raised_budget_admits_more_and_warns_again(manager, creator, project):
    limit(manager, "0.30", project=project)
    assert [admits(creator), admits(creator)] == [True, False]
    limit(manager, "0.60", project=project)
    assert [admits(creator), admits(creator)] == [True, False]
    assert Notice.objects.filter(user=manager.user, title__endswith="has run out").count() == 2


def test_a_token_cannot_lift_its_own_cap(administrator):
    script = with_token(administrator)
    with pytest.raises(Forbidden):
        limit(script, "100", token=script.token)


def test_a_manager_who_leaves_a_project_no_longer_reads_of_its_budget(creator, manager, project):
    accountant = finance()
    limit(manager, "0.30", project=project)
    order(creator)
    assert [Notice.objects.visible_to(reader).count() for reader in (manager, accountant)] == [1, 1]
    remove_member(manager, project, manager.user)
    assert [Notice.objects.visible_to(reader).count() for reader in (manager, accountant)] == [0, 1]


def test_a_cap_does_not_show_a_manager_what_was_spent_in_another_project(creator, manager, administrator):
    cap, pitch = limit(administrator, "5", user=creator.user), Project.objects.create(name="Pitch")
    assert may_set(manager, cap)
    set_member(administrator, pitch, creator.user, Role.CREATOR)
    order(creator, project=pitch)
    remove_member(administrator, pitch, creator.user)
    assert standings(manager, [cap]) == []
    assert not may_set(manager, cap)
