import pytest
from django.urls import reverse

from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.budgeting import OverBudget
from jobs.models import Budget, LedgerEntry
from sumeboard.accounts.models import AuditEntry, Notice, Project, Role
from sumeboard.library.actions.comments import add_comment, delete_comment
from sumeboard.library.models import Collection
from sumeboard.spend.actions.moves import move_jobs
from sumeboard.web.problems import Forbidden, Invalid, NotFound
from tests.jobs.steps import DAY, fresh
from tests.spend.money import signed_in


def test_money_and_files_move_as_corrections(paid_job, manager, project, other):
    job = paid_job()
    collection = Collection.objects.create(project=project, name="Best")
    collection.assets.set(job.outputs)
    assert move_jobs(manager, [job.uuid], other.pk, "Wrong project") == 1
    assert move_jobs(manager, [job.uuid], other.pk, "Pressed twice") == 0
    assert set(job.entries.filter(kind="correction").values_list("project", "micros", "reason", "by")) == {
        (project.pk, -job.cost_micros, "Wrong project", manager.user.pk),
        (other.pk, job.cost_micros, "Wrong project", manager.user.pk),
    }
    assert [asset.project for asset in fresh(job).outputs] == [other]
    assert not collection.assets.exists()
    assert "General" not in AuditEntry.objects.get(project=other).what
    assert "Autumn" not in AuditEntry.objects.get(project=project).what


def test_a_jobs_page_offers_the_move_to_managers_alone(make_job, creator, manager):
    job = make_job()
    link = reverse("move-jobs", query={"job": job.uuid})
    pages = [signed_in(reader).get(reverse("job", args=[job.uuid])).text for reader in (manager, creator)]
    assert [link in page for page in pages] == [True, False]


def test_nothing_of_the_old_project_shows(client, engine, creator, manager, member, project, other):
    created = create_jobs(
        creator, [Order("aurora-2", {"prompt": p}) for p in ("goes", "secret")], key="k", as_batch=True
    )
    job, batch = created.jobs[0], created.submission.batch
    move_jobs(manager, [job.uuid], other.pk, "Wrong project")
    engine.finish(job)
    assert job.outputs[0].project == other
    client.force_login(member("newcomer", Role.VIEWER, other).user)
    for url in ("/", reverse("job", args=[job.uuid])):
        page = client.get(url).text
        assert "goes" in page
        assert [word for word in ("General", "secret", batch.name, str(batch.uuid)) if word in page] == []
    move_jobs(manager, [job.uuid], project.pk, "Right after all")
    assert fresh(job).batch == batch


def test_it_takes_a_manager_of_both_and_a_reason(make_job, creator, manager, member, other):
    job = make_job()
    stranger = member("stranger", Role.MANAGER, other)
    with pytest.raises(NotFound):
        move_jobs(stranger, [job.uuid], other.pk, "Mine")
    other.memberships.create(user=creator.user, role=Role.MANAGER)
    with pytest.raises(Forbidden):
        move_jobs(creator, [job.uuid], other.pk, "Mine")
    with pytest.raises(Invalid, match="project"):
        move_jobs(manager, [job.uuid], Project.objects.create(name="Closed").pk, "Theirs")
    with pytest.raises(Invalid, match="reason"):
        move_jobs(manager, [job.uuid], other.pk, " ")
    assert not other.entries.exists()


def test_a_budget_refuses_all_but_not_last_months_work(paid_job, manager, other, clock):
    jobs = [paid_job(cents=30).uuid for _ in range(2)]
    Budget.objects.create(project=other, micros=500_000)
    with pytest.raises(OverBudget, match=r"needs \$0.60.*“Autumn” has \$0.50 left"):
        move_jobs(manager, jobs, other.pk, "Wrong project")
    assert not other.jobs.exists()
    clock.shift(32 * DAY)
    move_jobs(manager, jobs, other.pk, "Wrong project")
    assert LedgerEntry.objects.filter(project=other).total() == 600_000


def test_the_page_keeps_the_reason_when_refused(client, make_job, manager, other):
    job, url = make_job(), reverse("move-jobs")
    budget = Budget.objects.create(project=other, micros=0)
    client.force_login(manager.user)
    assert "Autumn" in client.get(url, {"job": job.uuid}).text
    assert [client.get(url, query).status_code for query in ({}, {"job": "x"})] == [400, 404]
    asked = {"job": job.uuid, "project": other.pk, "reason": "Wrong project"}
    refused = client.post(url, asked).text
    assert "can raise it" in refused
    assert 'value="Wrong project"' in refused
    budget.delete()
    assert "Moved 1 job" in client.post(url, asked, follow=True).text


def test_admin_moves_jobs_through_the_same_page(paid_job, other, administrator, client):
    job = paid_job()
    client.force_login(administrator.user)

    asked = client.post("/admin/jobs/job/", {"action": "move_jobs", "_selected_action": job.pk}, follow=True)
    client.post(asked.redirect_chain[0][0], {"job": job.uuid, "project": other.pk, "reason": "Wrong project"})

    assert [row for row, _ in asked.context["rows"]] == [job]
    assert other.entries.total() == job.cost_micros


def test_a_comment_deleted_after_a_move_leaves_the_inboxes(paid_job, creator, manager, other):
    job = paid_job()
    comment = add_comment(manager, job.outputs[0].uuid, "Said in haste")
    assert Notice.objects.filter(user=creator.user, body="Said in haste").exists()
    move_jobs(manager, [job.uuid], other.pk, "Wrong project")
    delete_comment(manager, comment.pk)
    assert not Notice.objects.filter(body="Said in haste").exists()


def test_a_move_after_a_change_of_time_zone_cancels_the_charge_on_its_own_day(paid_job, manager, other, settings):
    settings.TIME_ZONE = "Pacific/Kiritimati"
    job = paid_job()
    settings.TIME_ZONE = "Pacific/Pago_Pago"
    move_jobs(manager, [job.uuid], other.pk, "Wrong project")
    assert len(set(job.entries.values_list("day"))) == 1
