from dataclasses import replace
from functools import partialmethod

import pytest
from django.urls import reverse

from jobs import upstream
from jobs.actions.cancel import cancel
from jobs.actions.imports import import_job
from jobs.models import Job, LedgerEntry
from jobs.sume import RemoteJob, Sume
from jobs.sume.wire import Wire
from sumeboard.spend.actions import reconcile
from sumeboard.spend.actions.findings import correct, take_in
from sumeboard.web.problems import Conflict, Forbidden
from tests.jobs.steps import DAY, assert_paid_once_and_collected, fresh, hold_in_doubt, send


@pytest.fixture
def compare(finance, month):
    def compare(period=month):
        run = reconcile.begin(finance, period)
        while not (run.is_done or run.trouble):
            run = reconcile.carry_on(finance, run.pk)
        return run

    return compare


def kinds(run):
    return sorted(run.findings.values_list("kind", flat=True))


def test_each_job_gets_its_finding(paid_job, make_job, elsewhere, sandbox, compare):
    matched, different, lost = paid_job(), paid_job(cents=99), paid_job()
    Job.objects.filter(pk=lost.pk).update(sume_job_id="job_of_another_workspace")
    unsettled = send(make_job(), sandbox, "drop", after=True)
    elsewhere()
    sandbox.switches.balance_usd_micros = 0
    send(make_job("refused"), sandbox)
    run = compare()
    assert run.jobs_read == 6
    assert dict(run.findings.exclude(job=None).values_list("job", "kind")) == {
        matched.pk: "matched",
        different.pk: "different",
        lost.pk: "only-here",
        unsettled.pk: "open",
    }
    assert kinds(run).count("only-at-sume") == 2


def test_a_job_that_waited_belongs_to_the_day_it_was_ordered(make_job, engine, compare, month):
    job = make_job()
    engine.clock.shift(32 * DAY)
    engine.finish(job)
    assert (kinds(compare(month)), kinds(compare(month.after))) == (["matched"], [])


def test_an_amount_is_corrected_once(paid_job, sandbox, finance, manager, compare):
    job, unconfirmed = paid_job(cents=99), paid_job()
    Job.objects.filter(pk=unconfirmed.pk).update(cost_is_estimate=True)
    for finding in compare().findings.all():
        with pytest.raises(Forbidden):
            correct(manager, finding)
        correct(finance, finding)
        with pytest.raises(Conflict):
            correct(finance, finding)
    assert LedgerEntry.objects.total() == sum(charge.captured_cents for charge in sandbox.charges()) * 10_000
    assert job.entries.latest("pk").by == finance.user
    assert kinds(compare()) == ["matched", "matched"]


def test_an_abandoned_job_is_linked_and_collected(make_job, sandbox, engine, manager, finance, project, compare):
    job = hold_in_doubt(make_job(), sandbox, engine, sume_has_it=True)
    cancel(manager, job.uuid, accept_charge=True)
    sandbox.switches.list_allowed = True
    finding = compare().findings.get()
    with pytest.raises(Conflict, match="sent from Sumeboard"):
        import_job(finance, upstream.sume().job(finding.sume_job_id), project)
    correct(finance, finding)
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_an_import_is_dated_collected_once_and_never_sent(elsewhere, sandbox, engine, finance, project, compare, month):
    elsewhere()
    engine.clock.shift(40 * DAY)
    finding = compare().findings.get()
    take_in(finance, finding, project)
    with pytest.raises(Conflict, match="already"):
        take_in(finance, finding, project)
    engine.finish(job := Job.objects.get())
    assert_paid_once_and_collected(job, sandbox)
    assert (job.prompt, job.kind, job.sends, job.body) == ("made by a script", "image", 0, None)
    assert all(month.start <= entry.day <= month.end for entry in job.entries.all())
    assert kinds(compare()) == ["matched"]


def test_an_odd_job_can_be_imported_and_shown(client, elsewhere, engine, administrator, project):
    odd = {"prompt": ["a"], "num_images": "many", "note\0": "a\0b", "scale": float("nan")}
    remote = RemoteJob.parse(Wire({"id": elsewhere().id, "model": "sume-remix", "input": odd}))
    engine.finish(job := import_job(administrator, remote, project))
    assert (job.status, job.input, job.model.listed) == ("completed", {"note": "ab", "scale": None}, False)
    client.force_login(administrator.user)
    assert "sume-remix" in client.get(reverse("job", args=[job.uuid])).text


def test_a_job_without_a_key_waits_for_our_unsettled_sends(make_job, sandbox, finance, project):
    job = send(make_job(), sandbox, "drop", after=True)
    [listed] = upstream.sume().jobs().jobs
    with pytest.raises(Conflict, match="may be one of ours"):
        import_job(finance, replace(listed, key=""), project)
    assert Job.objects.get() == fresh(job)


def test_a_long_list_is_read_in_stretches_and_a_break_is_told(client, monkeypatch, paid_job, sandbox, finance, month):
    for _ in range(3):
        paid_job()
    monkeypatch.setattr(Sume, "jobs", partialmethod(Sume.jobs, limit=1))
    monkeypatch.setattr(reconcile, "STRETCH_SECONDS", 0)
    client.force_login(finance.user)
    page = client.post(reverse("reconcile"), {"start": month.start, "end": month.end}, follow=True)
    assert "1 jobs so far" in page.text
    run = page.context["run"]
    url = reverse("continue-reconciliation", args=[run.pk])
    sandbox.inject("list", "html")
    assert "could not be read to the end" in client.post(url, follow=True).text
    assert kinds(run) == ["matched"]
    for _ in range(4):
        page = client.post(url, follow=True)
    assert "agree with Sume" in page.text
    assert kinds(run) == ["matched"] * 3


def test_a_refused_list_is_told_and_accuses_nothing(paid_job, sandbox, compare):
    paid_job()
    sandbox.switches.list_allowed = False
    run = compare()
    assert (run.trouble, run.is_done, kinds(run)) == (reconcile.REFUSED, False, [])


def test_finance_imports_without_seeing_prompts(client, paid_job, elsewhere, finance, manager, project, compare):
    paid_job("private words")
    elsewhere("private words")
    run = compare()
    url, take = (reverse(name, args=[run.pk]) for name in ("reconciliation", "import-findings"))
    asked = {"project": project.pk, "finding": run.findings.get(job=None).pk}
    client.force_login(manager.user)
    answers = [client.get(reverse("reconcile")), client.get(url), client.post(take, asked)]
    assert [answer.status_code for answer in answers] == [403, 404, 404]
    client.force_login(finance.user)
    assert not any("private" in client.get(url, {"kind": kind}).text for kind in ("matched", "only-at-sume"))
    assert "Imported 1 job." in client.post(take, asked, follow=True).text
