import re

import pytest
from django.contrib.auth.models import Permission

from sumeboard.accounts.actions.tokens import authenticate_token, issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role, Token, User


@pytest.fixture
def staff(client, db):
    """Signed in with every permission there is, but no superuser."""
    user = User.objects.create_user("coordinator", is_staff=True)
    user.user_permissions.set(Permission.objects.all())
    client.force_login(user)
    return user


def test_a_token_is_shown_once(admin_client, admin_user):
    response = admin_client.post("/admin/accounts/token/add/", {"name": "Render farm", "user": admin_user.pk})
    secret = re.search(r"smb_[\w-]{40,}", response.text)[0]
    assert authenticate_token(secret).user == admin_user
    assert "no-store" in response["Cache-Control"]
    for page in ("", f"{Token.objects.get().pk}/change/", f"{Token.objects.get().pk}/history/"):
        later = admin_client.get(f"/admin/accounts/token/{page}")
        assert "Render farm" in later.text
        assert secret not in later.text


def test_revoke(admin_client, admin_user):
    token, secret = issue_token(Actor(admin_user), admin_user, "Old")
    admin_client.post("/admin/accounts/token/", {"action": "revoke", "_selected_action": token.pk})
    assert authenticate_token(secret) is None


def test_staff_cannot_see_or_issue_anothers_token(client, staff, admin_user):
    issue_token(Actor(admin_user), admin_user, "Not theirs")
    assert "Not theirs" not in client.get("/admin/accounts/token/").text
    response = client.post("/admin/accounts/token/add/", {"name": "Borrowed", "user": admin_user.pk})
    assert "user" in response.context["form"].errors
    assert Token.objects.count() == 1


def test_staff_cannot_edit_users(client, staff):
    assert client.get(f"/admin/accounts/user/{staff.pk}/change/").status_code == 403


def test_staff_see_only_the_projects_they_manage(client, staff):
    for name, role in [("Managed", Role.MANAGER), ("Joined", Role.CREATOR)]:
        Membership.objects.create(project=Project.objects.create(name=name), user=staff, role=role)
    assert [project.name for project in client.get("/admin/accounts/project/").context["cl"].result_list] == ["Managed"]


MEMBERSHIP = {"memberships-TOTAL_FORMS": 1, "memberships-INITIAL_FORMS": 0, "memberships-0-role": Role.VIEWER}


def test_a_project_is_added_with_its_members(admin_client, admin_user):
    form = {"name": "Spring", "memberships-0-user": admin_user.pk} | MEMBERSHIP
    admin_client.post("/admin/accounts/project/add/", form)
    assert Membership.objects.get(project__name="Spring", user=admin_user).role == Role.VIEWER


def test_a_user_is_added_with_a_project(admin_client):
    password = "a long pass phrase"
    form = {"username": "retoucher", "password1": password, "password2": password, "usable_password": "true"}
    project = Project.objects.create(name="Spring")
    admin_client.post("/admin/accounts/user/add/", form | MEMBERSHIP | {"memberships-0-project": project.pk})
    assert list(Actor(User.objects.get(username="retoucher")).projects()) == [project]
