import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from jobs.models import Budget, LedgerEntry
from sumeboard.accounts.models import AuditEntry, Project, Role
from tests.api.conftest import Api
from tests.spend.money import limit, micros, order, signed_in

ADD = ["/spend/budgets/new/", "/admin/jobs/budget/add/"]


def as_staff(actor, *permissions):
    actor.user.is_staff = True
    actor.user.save()
    actor.user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return signed_in(actor)


def test_a_manager_sets_raises_and_removes_a_budget(manager, creator, project, catalogue):
    client = signed_in(manager)
    order(creator)
    page = client.post(ADD[0], {"subject": f"project-{project.pk}", "period": "month", "usd": "1"}, follow=True)
    assert "$0.70</span>" in page.text
    assert "$0.30 used" in page.text
    edit = reverse("edit-budget", args=[Budget.objects.get().pk])
    assert "$2.20</span>" in client.post(edit, {"usd": "2.50"}, follow=True).text
    assert "No budgets" in client.post(edit, {"remove": "yes"}, follow=True).text
    assert AuditEntry.objects.count() == 3


def test_admin_sets_raises_and_removes_through_the_same_actions(administrator, creator):
    client = signed_in(administrator)
    client.post(ADD[1], {"subject": f"person-{creator.user.pk}", "period": "total", "usd": "5"})
    budget = Budget.objects.get(user=creator.user, period="total", micros=micros("5"))
    client.post(f"/admin/jobs/budget/{budget.pk}/change/", {"usd": "7"})
    assert "$7.00" in client.get("/admin/jobs/budget/").text
    client.post("/admin/jobs/budget/", {"action": "remove", "_selected_action": budget.pk})
    assert not Budget.objects.exists()
    assert AuditEntry.objects.count() == 3


@pytest.mark.parametrize("url", ADD)
@pytest.mark.parametrize(
    "fault", [{"usd": "-1"}, {"usd": "0.001"}, {"usd": "1e30"}, {"usd": "NaN"}, {"period": "day"}, {"subject": "x"}]
)
def test_bad_input_is_shown_by_its_field(url, fault, administrator):
    page = signed_in(administrator).post(url, {"subject": "site", "period": "month", "usd": "1"} | fault)
    assert list(page.context["form"].errors) == list(fault)
    assert not Budget.objects.exists()


def test_a_creator_sees_what_limits_them_and_cannot_change_it(administrator, creator):
    own = limit(administrator, "1", user=creator.user)
    hidden = limit(administrator, "2", project=Project.objects.create(name="Secret pitch"))
    client = as_staff(creator, "view_budget", "add_budget", "change_budget")
    for url in ("/spend/budgets/", "/admin/jobs/budget/", ADD[1]):
        assert "Secret pitch" not in client.get(url).text
    answers = [client.post(reverse("edit-budget", args=[each.pk]), {"usd": "9"}) for each in (own, hidden)]
    assert [answer.status_code for answer in answers] == [403, 404]
    client.post(f"/admin/jobs/budget/{own.pk}/change/", {"usd": "9"})
    client.post("/admin/jobs/budget/", {"action": "remove", "_selected_action": own.pk})
    assert Budget.objects.get(pk=own.pk).micros == micros("1")


def test_the_api_lists_budgets_and_changes_none(administrator, creator, project, catalogue):
    limit(administrator, "1", project=project)
    limit(administrator, "2", project=Project.objects.create(name="Secret pitch"))
    order(creator)
    api = Api(creator)
    [shown] = api.get("/budgets").json()["items"]
    assert [shown[name] for name in ("project", "limit_usd", "used_usd", "left_usd")] == [
        project.pk,
        "1.00",
        "0.30",
        "0.70",
    ]
    assert api.post("/budgets", {}).status_code == 405


def test_admins_ledger_is_read_only_and_keeps_to_ones_projects(administrator, manager, creator, member, catalogue):
    order(member("outsider", Role.CREATOR, Project.objects.create(name="Secret pitch")))
    job = order(creator)
    page = as_staff(manager, "view_ledgerentry").get("/admin/jobs/ledgerentry/")
    assert [entry.job for entry in page.context["cl"].result_list] == [job]
    assert "Secret pitch" not in page.text
    client, entry = signed_in(administrator), LedgerEntry.objects.get(job=job)
    assert list(client.get("/admin/jobs/ledgerentry/", {"q": job.uuid}).context["cl"].result_list) == [entry]
    for view in ("add", f"{entry.pk}/change", f"{entry.pk}/delete"):
        assert client.post(f"/admin/jobs/ledgerentry/{view}/", {"post": "yes"}).status_code == 403
