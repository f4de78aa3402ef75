from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.actions.cancel import cancel
from jobs.models import Asset, Job, LedgerEntry, Workspace
from sumeboard.accounts.models import Client, Project, Role
from sumeboard.spend.drilldown import jobs_behind
from sumeboard.spend.periods import Period
from sumeboard.spend.reports import Figures, report
from sumeboard.spend.scopes import Grouping, Scope
from tests.api.conftest import Api
from tests.spend.money import FIFTH_OF_A_CENT, THREE_CENTS, csv_rows, finance, micros, order, signed_in

EVERYWHERE = {"project": "all"}


@pytest.fixture
def pitch(db):
    return Project.objects.create(name="=Pitch <b>", client=Client.objects.create(name="Northwind"))


@pytest.fixture
def books(engine, clock, creator, manager, member, pitch):
    """Over two days, $0.64 is spent, of which $0.01 is unconfirmed, with two picks. $0.30 is still reserved."""
    clock.move_to(timezone.localtime().replace(day=10, hour=12) + timedelta(days=31))
    freelancer = member("freelancer", Role.CREATOR, pitch)
    picked = [order(creator), order(freelancer, THREE_CENTS)]
    cancel(creator, order(creator).uuid)
    clock.shift(timedelta(days=1))
    order(freelancer)
    cheap = order(manager, FIFTH_OF_A_CENT)
    engine.finish()
    Job.objects.filter(pk=cheap.pk).update(cost_is_estimate=True)
    Asset.objects.outputs().filter(job__in=picked).update(verdict=Asset.Verdict.PICKED)
    order(creator)
    return picked


def test_page_csv_api_and_sume_agree_under_every_grouping(books, administrator, sandbox):
    client, api = signed_in(administrator), Api(administrator)
    charged = Decimal(sum(charge.captured_cents for charge in sandbox.charges())) / 100
    page = client.get("/spend/", EVERYWHERE)
    assert page.context["total"] == Figures(micros(charged), micros("0.30"), micros("0.01"), picks=2)
    assert ">$0.32</a>" in page.text
    drawn = {chart.grouping: chart.bars for chart in [page.context["timeline"], *page.context["rankings"]]}
    assert set(drawn) == set(Grouping) - {Grouping.MONTH}
    for by in Grouping:
        answer = api.get("/spend", {"by": by}).json()
        amounts = [[row["spent_usd"], row["reserved_usd"], row["unconfirmed_usd"]] for row in answer["items"]]
        assert [row[1:4] for row in csv_rows(client.get("/spend/export/", EVERYWHERE | {"by": by}))] == amounts
        assert sum(Decimal(spent) for spent, *_ in amounts) == Decimal(answer["total"]["spent_usd"]) == charged
        if by in drawn:
            assert [bar.row.figures.spent for bar in drawn[by]] == [micros(spent) for spent, *_ in amounts]


def test_every_figure_is_the_sum_of_its_jobs(books, administrator):
    found = report(administrator, Scope(Period.asked()))
    for row in (row for by in Grouping for row in found.by(by)):
        lines, _ = jobs_behind(administrator, row.scope, only=None, cursor=None, limit=50)
        sums = sum(line.spent for line in lines), sum(line.reserved for line in lines)
        assert sums == (row.figures.spent, row.figures.reserved), row.label
    api = Api(administrator)
    kinds = {"spent": 4, "reserved": 1, "unconfirmed": 1, "picked": 2}
    assert {only: len(api.get("/spend/jobs", {"only": only}).json()["items"]) for only in kinds} == kinds


def test_jobs_are_paged_without_gaps(books, administrator):
    api, seen, query = Api(administrator), [], {"limit": 2}
    while query.get("cursor", True):
        page = api.get("/spend/jobs", query).json()
        seen += [item["id"] for item in page["items"]]
        query["cursor"] = page["next_cursor"]
    assert seen == [str(job.uuid) for job in Job.objects.exclude(cost_micros=0).order_by("-pk")]


@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("Europe/Berlin", date(2027, 10, 31)),
        ("America/Santiago", date(2027, 9, 5)),
        ("Australia/Lord_Howe", date(2027, 4, 4)),
    ],
)
def test_days_add_up_to_the_month_across_a_clock_change(
    zone, change, administrator, creator, clock, settings, catalogue
):
    settings.TIME_ZONE = zone
    month = Period.month_of(change)
    busy = {month.start, change, change + timedelta(days=1), month.end}
    for day in sorted(busy | {month.before.end, month.after.start}):
        for moment in (datetime.min.time(), datetime.max.time().replace(fold=1)):
            clock.move_to(datetime.combine(day, moment, ZoneInfo(zone)).astimezone(UTC).replace(microsecond=0))
            order(creator, THREE_CENTS)
    found = report(administrator, Scope(month))
    days = {row.key: row.figures.used for row in found.by(Grouping.DAY)}
    assert days == {day: micros("0.06") if day in busy else 0 for day in month.days}
    assert sum(report(administrator, Scope(Period(day, day))).total.used for day in days) == found.total.used


def test_a_moved_job_and_its_pick_count_only_where_it_is_now_billed(books, administrator, manager, pitch):
    Job.objects.filter(pk=books[0].pk).update(project=pitch)
    LedgerEntry.objects.post([Job.objects.get(pk=books[0].pk)])
    rows = report(administrator, Scope(Period.asked())).by(Grouping.CLIENT)
    assert [(row.label, row.figures.spent, row.figures.picks) for row in rows] == [
        ("Northwind", micros("0.63"), 2),
        ("No client", micros("0.01"), 0),
    ]
    assert str(books[0].uuid) not in signed_in(manager).get("/spend/jobs/", EVERYWHERE).text


def test_it_opens_on_the_switchers_project(books, administrator, pitch):
    administrator.user.current_project = pitch
    administrator.user.save()
    assert signed_in(administrator).get("/spend/").context["total"].spent == micros("0.33")


def test_finance_sees_the_money_but_not_the_work(books):
    accountant = finance()
    page = signed_in(accountant).get("/spend/jobs/")
    assert page.context["total"].spent == micros("0.64")
    assert "freelancer" in page.text
    assert "a secret" not in page.text
    assert f"/jobs/{books[0].uuid}" not in page.text
    assert {item["prompt"] for item in Api(accountant).get("/spend/jobs").json()["items"]} == {None}


def test_managers_see_their_projects_and_creators_their_own_jobs(books, manager, creator, pitch):
    spent = [Api(actor).get("/spend").json()["total"]["spent_usd"] for actor in (manager, creator)]
    assert spent == ["0.31", "0.30"]
    client = signed_in(manager)
    probes = [EVERYWHERE, {"project": pitch.pk}, {"client": pitch.client_id}, {"person": books[1].user_id}]
    for url in ("/spend/", "/spend/jobs/", "/spend/export/"):
        for probe in probes:
            text = client.get(url, EVERYWHERE | {"by": "project"} | probe).text
            assert not any(name in text for name in ("Pitch", "Northwind", "freelancer", "0.33"))


def test_sumes_balance_is_for_managers_and_its_usage_for_those_who_see_all(books, creator, manager):
    Workspace.row().update(
        balance_micros=micros("77.70"), month_usage_micros=micros("0.63"), balance_read_at=timezone.now()
    )
    pages = [signed_in(actor).get("/spend/").text for actor in (creator, manager, finance())]
    assert [("$77.70" in page, "$0.63" in page) for page in pages] == [(False, False), (True, False), (True, True)]


def test_names_stay_text(books, administrator):
    client = signed_in(administrator)
    assert "Pitch <b>" not in client.get("/spend/", EVERYWHERE).text
    assert "'=Pitch <b>" in [row[0] for row in csv_rows(client.get("/spend/export/", EVERYWHERE | {"by": "project"}))]


def test_more_jobs_take_no_more_queries(books, administrator, creator, manager):
    client = signed_in(administrator)

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert [client.get(url, EVERYWHERE).status_code for url in ("/spend/", "/spend/jobs/")] == [200, 200]
        return len(made)

    before = queries()
    order(creator, THREE_CENTS)
    order(manager)
    assert queries() == before


@pytest.mark.parametrize(
    "query",
    [
        {"month": "2027-13"},
        {"month": "9999-12"},
        {"month": "2027-01", "start": "2027-01-01"},
        {"start": "2027-01-02"},
        {"start": "2027-01-02", "end": "2027-01-01"},
        {"start": "0001-01-01", "end": "9999-12-31"},
        {"project": "9" * 30},
        {"model": "a\0"},
        {"by": "prompt"},
    ],
)
def test_a_bad_question_gets_a_clear_refusal(query, administrator):
    assert signed_in(administrator).get("/spend/", query).status_code == 422
    assert Api(administrator).get("/spend", query).json()["error"]["fields"]


@pytest.mark.parametrize(("came_from", "way_out"), [("/spend/", "Go back"), ("https://example.com/", "Go to Create")])
def test_a_backward_range_is_explained_with_a_way_back(administrator, came_from, way_out):
    backward = {"start": "2027-01-05", "end": "2027-01-01"}
    page = signed_in(administrator).get("/spend/", backward, headers={"Referer": came_from})
    assert "The range ends before it starts." in page.text
    assert way_out in page.text
