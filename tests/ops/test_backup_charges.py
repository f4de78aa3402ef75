"""A restored copy charges nothing twice. Here a rollback stands for the restore, and Sume remembers what it lost."""

from contextlib import contextmanager

import pytest
from django.db import transaction
from django.utils import timezone

from jobs import restores, upstream
from jobs.actions import restored
from jobs.actions.cancel import cancel
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.actions.resume import resume, resume_sending
from jobs.models import Job, LedgerEntry, Status, Workspace
from sumeboard.accounts.models import Notice, Project, Role
from sumeboard.spend.actions import findings, reconcile
from sumeboard.spend.models import Finding
from sumeboard.spend.periods import Period, today
from sumeboard.web.problems import Conflict, Unavailable
from tests.jobs.steps import DAY, HOUR, assert_paid_once_and_collected, claim_send, fresh, send
from tests.studio.pages import HTMX, toast


@pytest.fixture
def lost(engine, sandbox):
    """What the original does inside this block, it does after the backup. A day later the backup is restored."""
    sandbox.switches.update({"remembers_keys": False, "render_seconds": 1})

    @contextmanager
    def after_the_backup():
        as_of = timezone.now()
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        engine.clock.shift(DAY)
        restores.hold_everything(as_of, upstream.sume().identity)

    return after_the_backup


def order(actor, key, count=1):
    orders = [Order("aurora-2", {"prompt": f"kite {number}"}) for number in range(count)]
    return list(create_jobs(actor, orders, key=key, as_batch=count > 1).jobs)


def assert_books_agree(sandbox):
    assert LedgerEntry.objects.total() == sum(charge.captured_cents for charge in sandbox.charges()) * 10_000


def only_at_sume(administrator):
    run = reconcile.begin(administrator, Period(today().replace(year=today().year - 1, day=1), today()))
    return list(run.findings.filter(kind=Finding.Kind.ONLY_AT_SUME))


@pytest.mark.parametrize("at_the_backup", ["waiting", "sending", "cleared to resend", "held for money"])
def test_a_job_that_the_original_sent_is_collected_and_never_sent(
    lost, make_job, manager, engine, sandbox, at_the_backup
):
    job = make_job()
    if at_the_backup == "held for money":
        send(job, sandbox, "insufficient_funds")
    elif at_the_backup != "waiting":
        claim_send(job)
        Job.objects.update(may_resend=at_the_backup == "cleared to resend")
    with lost():
        engine.clock.shift(1800)
        resume_sending(manager)
        engine.finish()

    resume_sending(manager)
    engine.finish()

    assert_paid_once_and_collected(job, sandbox)
    assert sandbox.charges()[0].key.endswith(":2" if at_the_backup == "held for money" else ":1")


def test_a_job_that_sume_lacks_stays_held_until_a_manager_consents(lost, make_job, manager, engine, sandbox):
    job = make_job()
    with lost():
        pass

    resume_sending(manager)
    engine.run(2 * HOUR, every=60)
    with pytest.raises(Conflict, match="accept"):
        resume(manager, job.uuid)
    assert (fresh(job).needs_consent, sandbox.charges()) == (True, [])

    resume(manager, job.uuid, accept_charge=True)
    engine.finish()
    assert_paid_once_and_collected(job, sandbox)


def test_a_job_that_sume_had_is_followed_while_new_work_waits(lost, make_job, engine, sandbox):
    job = send(make_job(), sandbox)
    with lost():
        engine.finish()

    new = make_job("new work")
    engine.finish(new)

    assert_paid_once_and_collected(job, sandbox)
    assert new.status == Status.WAITING


def test_one_answer_sends_only_what_the_original_did_not(lost, creator, manager, engine, sandbox, monkeypatch):
    monkeypatch.setattr(restored, "AT_ONCE", 2)
    jobs = order(creator, "spring", 8)
    with lost():
        for job in jobs[:3]:
            send(job, sandbox)
    with pytest.raises(Conflict, match="in a minute"):
        restored.send_held(manager, accept_charge=True)
    engine.clock.shift(61)
    with pytest.raises(Conflict, match="accept"):
        restored.send_held(manager, accept_charge=False)

    said = restored.send_held(manager, accept_charge=True)
    engine.finish(*jobs)

    assert said == "Found 3 at Sume, which will be collected. 5 jobs will be sent."
    assert sorted(charge.key for charge in sandbox.charges()) == sorted(f"{job}:1" for job in jobs)
    assert {job.status for job in jobs} == {Status.COMPLETED}
    assert_books_agree(sandbox)


def test_one_answer_cancels_the_rest_and_keeps_what_was_paid_for(lost, creator, manager, engine, sandbox):
    paid, *rest = order(creator, "spring", 3)
    with lost():
        send(paid, sandbox)
    engine.clock.shift(61)

    assert restored.cancel_held(manager, accept_charge=True).endswith("Canceled 2 jobs, at no charge.")
    engine.finish(*rest)

    assert_paid_once_and_collected(paid, sandbox)
    assert {(job.status, job.cost_micros) for job in rest} == {(Status.CANCELED, 0)}
    assert_books_agree(sandbox)


def test_one_answer_leaves_other_projects_and_does_not_send_what_was_being_canceled(
    lost, make_job, creator, member, manager, engine, sandbox
):
    theirs = make_job(actor=member("editor", project=Project.objects.create(name="Autumn")))
    claim_send(unwanted := make_job())
    cancel(creator, unwanted.uuid)
    with lost():
        pass
    engine.clock.shift(61)
    with pytest.raises(Conflict, match="No job that you manage"):
        restored.send_held(creator, accept_charge=True)

    assert restored.send_held(manager, accept_charge=True) == "0 jobs will be sent."
    engine.run(30)

    assert (fresh(theirs).status, fresh(unwanted).status, sandbox.charges()) == (Status.HELD, Status.CANCELED, [])


@pytest.mark.parametrize("why", ["refused", "broken", "another key"])
def test_when_sume_cannot_say_it_takes_a_second_consent(lost, make_job, manager, engine, sandbox, settings, why):
    job = make_job()
    with lost():
        pass
    engine.clock.shift(61)
    if why == "refused":
        sandbox.switches.list_allowed = False
    elif why == "broken":
        sandbox.inject("list", "html", times=100)
    else:
        settings.SUME_API_KEY = sandbox.switches.api_key = "sume_live_another"

    with pytest.raises(Conflict, match="Whether Sume has 1 job is unknown"):
        restored.send_held(manager, accept_charge=True)
    assert fresh(job).needs_consent
    assert Workspace.load().paused_at

    assert "may have charged" in restored.cancel_held(manager, accept_charge=True, even_if_unknown=True)
    assert fresh(job).abandoned


def test_a_job_made_after_the_backup_is_imported_under_its_own_id(
    lost, creator, administrator, project, engine, sandbox
):
    with lost():
        [original] = order(creator, "nightly-7")
        engine.finish()

    [finding] = only_at_sume(administrator)
    findings.take_in(administrator, finding, project)
    resume_sending(administrator)
    with pytest.raises(Conflict, match=f"job {original} has been imported"):
        order(creator, "nightly-7")
    engine.finish()

    assert "Sent by a Sumeboard" in finding.remark
    assert_paid_once_and_collected(Job.objects.get(uuid=original.uuid), sandbox)
    assert_books_agree(sandbox)


def test_a_request_repeated_during_the_pause_gets_the_lost_job(lost, creator, manager, engine, sandbox):
    with lost():
        [original] = order(creator, "nightly-7")
        engine.finish()
        engine.clock.shift(3 * HOUR)
        for number in range(101):  # More than a page, so the search has to go back to the backup.
            upstream.sume().submit("image", b'{"model": "aurora-2", "prompt": "#fail"}', f"other-{number}")
            engine.clock.shift(2)
    [repeat] = order(creator, "nightly-7")
    sandbox.inject("list", "html", times=100)
    with pytest.raises(Unavailable, match="may repeat"):
        resume_sending(manager)
    sandbox.clear_faults()

    resume_sending(manager)
    engine.finish(repeat)

    [charge] = [charge for charge in sandbox.charges() if charge.prompt != "#fail"]
    assert (repeat.uuid, repeat.sume_job_id, repeat.status) == (original.uuid, charge.id, Status.COMPLETED)


def test_a_request_repeated_after_the_pause_gets_the_lost_jobs_and_sends_only_the_rest(
    lost, creator, manager, engine, sandbox
):
    with lost():
        send(order(creator, "nightly-7", 3)[1], sandbox)
    resume_sending(manager)
    engine.clock.shift(DAY)

    jobs = order(creator, "nightly-7", 3)
    engine.finish(*jobs)

    assert sorted(charge.prompt for charge in sandbox.charges()) == ["kite 0", "kite 1", "kite 2"]
    assert {(job.status, job.outputs[0].archived) for job in jobs} == {(Status.COMPLETED, True)}
    assert_books_agree(sandbox)


def test_a_repeat_that_is_canceled_during_the_pause_keeps_what_was_paid_for(lost, creator, manager, engine, sandbox):
    with lost():
        order(creator, "nightly-7")
        engine.finish()
    [repeat] = order(creator, "nightly-7")
    cancel(creator, repeat.uuid)

    resume_sending(manager)
    engine.finish()

    assert len(sandbox.charges()) == 1
    assert [output.archived for output in Job.objects.get().outputs] == [True]
    assert_books_agree(sandbox)


@pytest.mark.parametrize("fault", ["refused", "broken"])
def test_a_list_that_cannot_be_read_does_not_keep_the_site_paused(lost, make_job, manager, engine, sandbox, fault):
    job = make_job()
    with lost():
        pass
    engine.clock.shift(61)
    if fault == "refused":
        sandbox.switches.list_allowed = False
        resume_sending(manager)
    else:
        sandbox.inject("list", "html", times=100)

    restored.send_held(manager, accept_charge=True, even_if_unknown=True)
    engine.finish()

    assert_paid_once_and_collected(job, sandbox)


def test_each_job_that_is_held_gets_its_line_in_the_log(lost, make_job, caplog, django_capture_on_commit_callbacks):
    job = make_job()
    with django_capture_on_commit_callbacks(execute=True), lost():
        pass

    assert f"job={job} status=held code=restored" in caplog.messages


def test_restoring_a_copy_that_is_still_paused_keeps_the_earlier_time(lost, engine):
    first = timezone.now()
    for _ in range(2):
        with lost():
            pass

    assert restores.restored_to(Workspace.load()) == first


def test_the_banner_and_inbox_offer_each_person_what_they_may_do(
    lost, make_job, client, member, manager, administrator, engine, sandbox
):
    job, since = make_job(), timezone.localdate(timezone.now() - restores.settle.CLOCK_DIFFERENCE)
    with lost():
        pass
    engine.clock.shift(61)
    importing = f"/spend/reconcile/?since={since}"

    def offered_to(actor):
        client.force_login(actor.user)
        banner = client.get("/refresh/").text
        assert "This site was restored" in banner
        return [path for path in (importing, "/restored-jobs/", "/resume/") if path in banner]

    assert offered_to(member("client", Role.VIEWER)) == []
    assert offered_to(manager) == ["/restored-jobs/", "/resume/"]
    assert offered_to(administrator) == [importing, "/restored-jobs/", "/resume/"]
    assert set(Notice.objects.filter(user=administrator.user).values_list("path", flat=True)) == {
        importing,
        "/restored-jobs/",
    }
    assert f'value="{since}"' in client.get(importing).text
    assert "/restored-jobs/" in client.get(f"/jobs/{job}/consent/").text

    answer = client.post("/restored-jobs/", {"choice": "send", "accept_charge": "on"}, headers=HTMX)
    engine.finish()

    assert toast(answer) == "1 job will be sent."
    assert "This site was restored" not in client.get("/refresh/").text
    assert_paid_once_and_collected(job, sandbox)
