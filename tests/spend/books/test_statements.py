from functools import partial

import pytest
from django.urls import reverse

from jobs.models import LedgerEntry
from sumeboard.accounts.models import AuditEntry, Client, Project
from sumeboard.spend.actions.moves import move_jobs
from sumeboard.spend.actions.statements import issue, preview
from sumeboard.spend.models import BilledEntry, Statement, StatementLine
from sumeboard.web.problems import Conflict, Forbidden
from tests.jobs.steps import DAY
from tests.threads import at_once

Part = StatementLine.Part


@pytest.fixture
def bill(finance):
    def bill(client, period):
        client.refresh_from_db()
        return issue(finance, client, period, seal=preview(finance, client, period).paper.statement.seal)

    return bill


def cents(statement):
    return [(line.part, line.project_name, line.billed_micros / 10_000) for line in statement.lines.all()]


def test_rounded_lines_add_up_to_the_total(paid_job, acme, other, manager, bill, month):
    Project.objects.update(client=acme)
    paid_job(cents=4)
    move_jobs(manager, [paid_job(cents=4).uuid], other.pk, "Wrong project")
    statement = bill(acme, month)
    assert cents(statement) == [(Part.PERIOD, "Autumn", 6), (Part.PERIOD, "General", 6)]
    assert (statement.cost_micros, statement.billed_micros) == (80_000, 120_000)
    assert AuditEntry.objects.filter(what__startswith="Issued statement 1 to Acme").exists()


def test_late_costs_and_corrections_go_on_the_next(paid_job, make_job, engine, acme, manager, other, bill, month):
    moved, late = paid_job(cents=200), make_job()
    first = bill(acme, month)
    engine.finish(late)
    move_jobs(manager, [moved.uuid], other.pk, "Not theirs")
    Client.objects.update(markup_percent=100)
    engine.clock.shift(32 * DAY)
    second = bill(acme, month.after)
    assert cents(first) == [(Part.PERIOD, "General", 275)]
    # The credit is what was billed, not what today's markup would make it.
    assert cents(second) == [(Part.EARLIER, "General", late.cost_micros / 5_000), (Part.CORRECTIONS, "General", -275)]
    assert not LedgerEntry.objects.spending().filter(project__client=acme, billed=None).exists()
    with pytest.raises(Conflict, match="nothing left"):
        bill(acme, month.after)


def test_a_credit_goes_to_the_client_who_was_billed(paid_job, acme, manager, finance, project, other, bill, month):
    job = paid_job(cents=200)
    bill(acme, month)
    successor = Client.objects.create(name="Successor")
    Project.objects.filter(pk=project.pk).update(client=successor)
    move_jobs(manager, [job.uuid], other.pk, "Not theirs")
    assert preview(finance, successor, month).paper.lines == []
    assert bill(acme, month).billed_micros == -2_750_000


def test_later_work_waits_and_only_what_was_previewed_is_issued(paid_job, acme, finance, month):
    paid_job()
    assert preview(finance, acme, month.before).paper.lines == []
    seal = preview(finance, acme, month).paper.statement.seal
    paid_job()
    with pytest.raises(Conflict, match="changed"):
        issue(finance, acme, month, seal=seal)
    assert not BilledEntry.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_people_who_press_issue_at_once_make_one_statement(paid_job, acme, finance, month):
    paid_job(cents=200)
    periods = [month, month, month.after, month.after]
    seals = {period: preview(finance, acme, period).paper.statement.seal for period in periods}

    presses = [partial(issue, finance, acme, period, seal=seals[period]) for period in periods]
    answers = at_once(presses, refusal=Conflict)

    statement = Statement.objects.get()
    assert (answers.count(statement), answers.count(None), statement.billed_micros) == (2, 2, 2_750_000)


def test_the_clients_copy_hides_cost_and_never_changes(client, paid_job, acme, finance, bill, month):
    job = paid_job(cents=1234)
    Project.objects.update(reference="=1+1")
    statement = bill(acme, month)
    client.force_login(finance.user)

    def get(name):
        return client.get(reverse(name, args=[statement.pk])).text

    def copies():
        return get("statement").partition("<article")[2].partition("</article>")[0], get("statement-csv")

    issued = copies()
    assert '"\'=1+1",16.97' in issued[1]
    for copy in (get("statement"), get("statement-csv")):
        assert "16.97" in copy
        assert [secret for secret in ("12.34", "4.63", "37.5", "markup", "cost") if secret in copy.lower()] == []
    assert all("12.34" in get(name) for name in ("internal-statement", "internal-statement-csv"))
    Project.objects.update(name="Renamed", reference="PO-2")
    Client.objects.update(name="Renamed", markup_percent=5)
    with job.locked():
        job.book(10_000)
    assert copies() == issued


def test_nothing_edits_an_issued_statement(client, paid_job, acme, administrator, bill, month):
    paid_job()
    statement = bill(acme, month)
    for model in (Statement, StatementLine, BilledEntry):
        row = model.objects.first()
        for change in (row.save, row.delete, model.objects.all().delete, model.objects.update):
            with pytest.raises(Forbidden):
                change()
    client.force_login(administrator.user)
    change, delete = (reverse(f"admin:spend_statement_{name}", args=[statement.pk]) for name in ("change", "delete"))
    assert "PO-1" in client.get(change).text
    assert [client.post(url, {"post": "yes"}).status_code for url in (change, delete)] == [403, 403]


def test_the_pages_are_for_administrators_and_finance(client, paid_job, acme, finance, manager, month):
    paid_job(cents=200)
    asked = {"client": acme.pk, "start": month.start, "end": month.end}
    client.force_login(finance.user)
    assert "ends before" in client.get(reverse("statements"), asked | {"end": month.before.end}).text
    asked["seal"] = client.get(reverse("statements"), asked).context["preview"].paper.statement.seal
    url = client.post(reverse("issue-statement"), asked).url
    assert "$2.75" in client.get(url).text
    client.force_login(manager.user)
    answers = [client.get(url), client.get(reverse("statements")), client.post(reverse("issue-statement"), asked)]
    assert [answer.status_code for answer in answers] == [404, 403, 403]
