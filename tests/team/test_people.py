from functools import partial
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from jobs.models import Budget
from sumeboard.accounts.actions.tokens import authenticate_token, issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import AuditEntry, Membership, Project, User
from sumeboard.team.actions import people
from sumeboard.web.problems import Conflict
from tests.threads import at_once

PASSWORD = "a long test password"
NO_MEMBERSHIPS = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}


def browser_of(actor):
    browser = Client()
    browser.force_login(actor.user)
    return browser


def audited():
    return list(AuditEntry.objects.filter(topic="people").order_by("pk").values_list("what", flat=True))


def test_a_manager_sees_their_projects_people_and_nothing_of_other_projects(manager, creator, member):
    secret = Project.objects.create(name="Secret")
    outsider = member("outsider", project=secret)
    Membership.objects.create(user=creator.user, project=secret)
    browser = browser_of(manager)

    pages = browser.get("/people/").text + browser.get(f"/people/{creator.user.pk}/").text

    assert "designer" in pages
    assert "outsider" not in pages
    assert "Secret" not in pages
    assert browser.get(f"/people/{outsider.user.pk}/").status_code == 404
    assert browser_of(creator).get("/people/").status_code == 403


@pytest.mark.parametrize("deed", ["", "deactivate/", "reactivate/", "reset-link/", "two-factor-off/"])
def test_a_manager_has_none_of_an_administrators_buttons(manager, creator, deed):
    assert browser_of(manager).post(f"/people/{creator.user.pk}/{deed}", {"is_superuser": "on"}).status_code == 403
    assert audited() == []


def test_the_page_makes_no_query_per_person(administrator, member):
    browser, counts = browser_of(administrator), []
    for size in (1, 1, 8):
        for _ in range(size):
            Budget.objects.create(user=member(f"person{User.objects.count()}").user, micros=1)
        with CaptureQueriesContext(connection) as queries:
            browser.get("/people/")
        counts.append(len(queries))

    assert counts[1] == counts[2]


def test_a_manager_sets_and_removes_a_cap_but_not_their_own(manager, creator):
    browser, cap = browser_of(manager), {"usd": "40", "period": "month"}

    assert "$40.00 left" in browser.post(f"/people/{creator.user.pk}/cap/", cap, follow=True).text
    assert browser.post(f"/people/{manager.user.pk}/cap/", cap).status_code == 403
    browser.post(f"/people/{creator.user.pk}/cap/", {"remove": "month"})
    assert not Budget.objects.exists()


def test_details_and_site_roles_are_audited(administrator, creator):
    form = {"email": "designer@example.com", "is_finance": "on", "is_superuser": "on"}

    browser_of(administrator).post(f"/people/{creator.user.pk}/", form)

    creator.user.refresh_from_db()
    assert (creator.user.is_finance, creator.user.is_superuser, creator.user.is_staff) == (True, True, True)
    assert audited() == [
        "Changed the e-mail address of designer to “designer@example.com”.",
        "Gave designer the administrator role.",
        "Gave designer the finance role.",
    ]


@pytest.mark.parametrize("way", ["page", "admin action", "admin form"])
def test_deactivation_ends_every_way_in_for_good_and_keeps_history(administrator, creator, make_job, way):
    user, boss, job = creator.user, browser_of(administrator), make_job()
    user.set_password(PASSWORD)
    user.save()
    signed_in, (_, secret) = browser_of(creator), issue_token(creator, user, "Script")
    reset = people.reset_link(administrator, user)
    credentials = {"login": "designer", "password": PASSWORD}

    if way == "page":
        boss.post(f"/people/{user.pk}/deactivate/")
    elif way == "admin action":
        boss.post("/admin/accounts/user/", {"action": "deactivate", "_selected_action": user.pk})
    else:
        boss.post(f"/admin/accounts/user/{user.pk}/change/", {"username": "designer"} | NO_MEMBERSHIPS)
    assert "has been deactivated" in Client().post("/sign-in/", credentials).text
    boss.post(f"/people/{user.pk}/reactivate/")

    assert signed_in.get("/").status_code == 302
    assert authenticate_token(secret) is None
    assert "no longer works" in Client().get(reset).text
    assert Client().post("/sign-in/", credentials).url == "/"
    job.refresh_from_db()
    assert job.user == user
    assert user.memberships.exists()
    assert audited()[1:] == ["Deactivated designer.", "Reactivated designer."]


def test_the_last_administrator_stays(administrator):
    browser, pk = browser_of(administrator), administrator.user.pk
    in_admin = {"username": "administrator", "is_staff": "on"} | NO_MEMBERSHIPS

    for path, form in [
        (f"/people/{pk}/deactivate/", {}),
        (f"/people/{pk}/", {"first_name": "Owner"}),
        (f"/admin/accounts/user/{pk}/change/", in_admin | {"is_active": "on"}),
        (f"/admin/accounts/user/{pk}/change/", in_admin | {"is_superuser": "on"}),
    ]:
        assert "last administrator" in browser.post(path, form).text
    assert User.objects.filter(is_superuser=True, is_active=True).exists()


@pytest.mark.django_db(transaction=True)
def test_two_administrators_cannot_each_deactivate_the_other():
    pair = [User.objects.create_superuser(name) for name in ("first", "second")]

    def deactivate(actor, other):
        people.deactivate(Actor(actor), other)
        return other

    answers = at_once([partial(deactivate, *pair), partial(deactivate, *reversed(pair))], refusal=Conflict)

    assert answers.count(None) == User.objects.filter(is_active=True).count() == 1


def test_an_administrator_helps_someone_who_lost_their_password_and_phone(administrator, creator):
    Authenticator.objects.create(user=creator.user, type="totp", data={})
    browser = browser_of(administrator)

    link = browser.post(f"/people/{creator.user.pk}/reset-link/").context["link"]
    browser.post(f"/people/{creator.user.pk}/two-factor-off/")

    assert "Set a new password" in Client().get(link, follow=True).text
    assert not Authenticator.objects.exists()
    assert browser.get("/admin/mfa/authenticator/").status_code == 404
    assert len(audited()) == 2


def test_a_password_set_in_admin_is_audited(administrator, creator):
    form = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}

    browser_of(administrator).post(f"/admin/accounts/user/{creator.user.pk}/password/", form)

    assert audited() == ["Changed the password of designer."]


def test_the_command_prints_a_link(creator, monkeypatch):
    monkeypatch.setattr("sumeboard.ops.installation.verify", lambda: None)
    Authenticator.objects.create(user=creator.user, type="totp", data={})
    printed = StringIO()

    call_command("reset-link", "designer", "--two-factor-off", stdout=printed, stderr=StringIO())

    assert "Set a new password" in Client().get(printed.getvalue().strip(), follow=True).text
    assert not Authenticator.objects.exists()
    with pytest.raises(CommandError, match="No active user"):
        call_command("reset-link", "nobody")
