import re

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.urls import reverse

from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.engine import workers
from jobs.models import Asset, CatalogueModel, Heartbeat, Job, Workspace
from sumeboard.accounts.actions.tokens import authenticate_token, issue_token
from sumeboard.accounts.admin import base
from sumeboard.accounts.models import Project, Role, Token
from sumeboard.web.problems import Invalid


@pytest.fixture(autouse=True)
def signed_in(client, administrator):
    client.force_login(administrator.user)


def url(model, view="changelist", *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def said(response):
    return [str(message) for message in response.context["messages"]]


def act(client, action, *rows):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
    return said(client.post(url(type(rows[0])), chosen, follow=True))


def press(client, model):
    return said(client.post(url(model, "button"), follow=True))


def test_every_page_opens_and_shows_text_as_text(client, creator, engine):
    create_jobs(creator, [Order("aurora-2", {"prompt": "<b>bold</b>"})], key="set", as_batch=True)
    issue_token(creator, creator.user, "Script")
    workers.heartbeat("jobs")
    engine.finish()
    for model in admin.site._registry:
        for page in [url(model), *(url(model, "change", row.pk) for row in model.objects.all()[:1])]:
            response = client.get(page)
            assert response.status_code == 200, page
            assert "<b>bold" not in response.text, page
            assert ">None<" not in response.text, page


def test_a_job_cannot_be_edited_added_or_deleted(client, make_job):
    job = make_job()
    pages = [url(Job, "change", job.pk), url(Job, "add"), url(Job, "delete", job.pk)]
    assert [client.post(page, {"status": "completed", "post": "yes"}).status_code for page in pages] == [403] * 3


def test_search_takes_words_or_either_id(client, make_job, engine):
    job, _ = make_job("a red kite"), make_job()
    engine.finish(job)
    for term in ("kite", str(job.uuid), job.idempotency_key, job.sume_job_id):
        assert list(client.get(url(Job), {"q": term}).context["cl"].result_list) == [job]


def test_check_status_finds_the_ending_and_sends_nothing(client, make_job, engine, clock, sandbox):
    job = make_job()
    engine.step()
    clock.shift(60)
    assert act(client, "check_status", job) == ["Sume says: done."]
    assert (sandbox.calls["submit"], len(sandbox.charges())) == (1, 1)


def test_one_refusal_does_not_stop_the_other_cancels(client, make_job, engine, sandbox):
    done = make_job()
    engine.finish()
    assert sorted(act(client, "cancel_jobs", make_job(), done, make_job())) == [
        "1 of 3: Too late to cancel: the job has already completed.",
        "2 of 3: Canceled in time. Nothing is charged.",
    ]
    engine.finish()
    assert len(sandbox.charges()) == 1


def test_too_large_a_selection_changes_nothing(client, make_job, monkeypatch):
    monkeypatch.setattr(base, "MAX_SELECTED", 1)
    assert act(client, "cancel_jobs", make_job(), make_job()) == ["Select at most 1 at a time. Nothing was changed."]
    assert not Job.objects.filter(status="canceled").exists()


@pytest.mark.parametrize("from_the_job", [True, False])
def test_sending_resumes_once_the_balance_allows(client, make_job, engine, sandbox, from_the_job):
    def resume():
        return act(client, "resume_jobs", job) if from_the_job else press(client, Workspace)

    sandbox.switches.balance_usd_micros = 0
    job = make_job()
    engine.run(2)
    assert "balance is too low" in client.get(url(Workspace)).text
    assert "Top up first" in resume()[0]
    sandbox.switches.balance_usd_micros = 10**9
    assert resume() == ["Sending has resumed."]
    engine.finish(job)
    assert (job.status, len(sandbox.charges())) == ("completed", 1)


def test_a_failing_copy_is_found_and_retried_at_once(client, make_job, engine, sandbox):
    sandbox.inject("download", "unreachable", times=100)
    make_job()
    engine.run(90)
    [asset] = client.get(url(Asset), {"copy": "failing"}).context["cl"].result_list
    sandbox.clear_faults()
    assert act(client, "retry", asset) == ["The copy is being tried again."]
    engine.step()
    assert act(client, "retry", asset) == ["This file is already stored."]


def test_a_model_stays_off_through_a_refresh_until_it_is_switched_on(client, make_job):
    model = CatalogueModel.objects.get(pk="aurora-2")
    act(client, "switch_off", model)
    assert press(client, CatalogueModel) == [f"Sume lists {CatalogueModel.objects.count()} models."]
    with pytest.raises(Invalid, match="switched"):
        make_job()
    act(client, "switch_on", model)
    assert make_job().model == model


def test_a_refresh_needs_a_post_and_reports_failure(client, sandbox):
    assert client.get(url(CatalogueModel, "button")).status_code == 405
    sandbox.inject("catalog", "unreachable")
    assert "was not refreshed" in press(client, CatalogueModel)[0]


def test_silent_workers_are_called_stopped(client, clock):
    Workspace.load()
    for queue in workers.QUEUES:
        workers.heartbeat(queue)

    def verdicts():
        pages = client.get(url(Heartbeat)).text + client.get(url(Workspace)).text
        return re.findall(r">(Alive|Stopped)", pages)

    assert verdicts() == ["Alive"] * 3
    clock.shift(31)
    assert verdicts() == ["Stopped"] * 3


def test_staff_are_held_to_their_projects_and_roles(client, member, make_job):
    ours, theirs = make_job(), make_job(actor=member("outsider", project=Project.objects.create(name="Autumn")))
    staff = member("client", Role.VIEWER).user
    staff.is_staff = True
    staff.save()
    client.force_login(staff)
    assert client.post(url(Workspace, "button")).status_code == 403

    staff.user_permissions.set(Permission.objects.all())
    listing = client.get(url(Job))
    assert (list(listing.context["cl"].result_list), "Autumn" in listing.text) == ([ours], False)
    act(client, "cancel_jobs", ours, theirs)
    act(client, "switch_off", ours.model)
    assert set(Job.objects.values_list("status", "model__enabled")) == {("waiting", True)}
    assert "Only an administrator" in press(client, Workspace)[0]


def test_a_token_is_shown_once_and_can_be_revoked(client, creator):
    secret = client.post(url(Token, "add"), {"name": "Render farm", "user": creator.user.pk}).context["secret"]
    token = Token.objects.get()
    assert authenticate_token(secret).user == creator.user
    assert secret not in client.get(url(Token, "change", token.pk)).text
    assert act(client, "revoke", token) == ["Revoked."]
    assert authenticate_token(secret) is None
