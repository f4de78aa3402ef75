from decimal import Decimal

import pytest

from sumeboard.accounts.actions import projects
from sumeboard.accounts.models import Client, Membership, Project, Role, User
from sumeboard.accounts.switcher import current_project
from tests.team.visitors import audited, browser_of, finance


@pytest.fixture
def secret(db):
    return Project.objects.create(name="Skunkworks", client=Client.objects.create(name="Rival", markup_percent=35))


def test_an_administrator_creates_a_project_for_a_client(administrator):
    browser = browser_of(administrator)
    browser.post("/clients/new/", {"name": "Bakery", "markup_percent": "12.5"})
    bakery = Client.objects.get(markup_percent=Decimal("12.5"))
    page = browser.post("/projects/new/", {"name": "Spring", "client": bakery.pk, "reference": "PO-7"}, follow=True)
    assert page.context["project"] == Project.objects.get(name="Spring", client=bakery, reference="PO-7")
    assert audited() == ["Added client “Bakery”, with a markup of 12.50%.", "Created project “Spring”."]


@pytest.mark.parametrize("name", ["", "General", "x" * 101, "two\nlines", "nul\0"])
def test_a_bad_name_is_refused_and_the_rest_is_kept(administrator, name):
    page = browser_of(administrator).post("/projects/new/", {"name": name, "reference": "PO-7"})
    assert list(page.context["form"].errors) == ["name"]
    assert 'value="PO-7"' in page.text
    assert Project.objects.count() == 1


def test_a_manager_renames_but_does_not_choose_the_client(manager, project, secret):
    browser_of(manager).post(f"/projects/{project.pk}/", {"name": "Autumn", "client": secret.client_id})
    project.refresh_from_db()
    assert (project.name, project.client) == ("Autumn", None)
    assert audited() == ["Changed the name of project “Autumn” from “General” to “Autumn”."]


def test_finance_chooses_the_client_but_does_not_rename(project, secret):
    browser_of(finance()).post(f"/projects/{project.pk}/", {"name": "Autumn", "client": secret.client_id})
    project.refresh_from_db()
    assert (project.name, project.client) == ("General", secret.client)


def test_a_manager_learns_nothing_of_other_projects_clients_or_people(manager, member, project, secret):
    member("insider", project=secret)
    bookkeeper = finance()
    for client in (secret.client, None):
        project.client = client
        projects.edit_project(bookkeeper, project)
    browser = browser_of(manager)
    for path in ("/", "/projects/", f"/projects/{project.pk}/", "/tokens/new/", "/audit/"):
        page = browser.get(path)
        assert page.status_code == 200
        assert not [word for word in ("Rival", "Skunkworks", "insider") if word in page.text]
    assert browser.get("/clients/").status_code == 403
    assert browser.post("/clients/new/", {"name": "Rival", "markup_percent": 0}).status_code == 403
    assert browser.get(f"/clients/{secret.client_id}/").status_code == 404
    assert browser.get("/projects/new/").status_code == 403


@pytest.mark.parametrize("tail", ["", "archive/", "restore/", "members/", "members/1/remove/"])
def test_creators_change_nothing_and_outsiders_find_nothing(creator, project, secret, tail):
    form = {"name": "Mine", "username": "designer", "role": Role.MANAGER}
    assert browser_of(creator).post(f"/projects/{project.pk}/{tail}", form).status_code == 403
    assert browser_of(creator).post(f"/projects/{secret.pk}/{tail}", form).status_code == 404
    assert audited() == []


def test_a_manager_adds_promotes_and_removes(manager, project):
    person, browser = User.objects.create_user("retoucher"), browser_of(manager)
    for role in (Role.VIEWER, Role.CREATOR, Role.CREATOR):
        browser.post(f"/projects/{project.pk}/members/", {"username": "retoucher", "role": role})
        assert person.memberships.get().role == role
    browser.post(f"/projects/{project.pk}/members/{person.pk}/remove/")
    assert not person.memberships.exists()
    assert audited() == [
        "Added retoucher to “General” as a viewer.",
        "Changed retoucher from viewer to creator in “General”.",
        "Removed retoucher from “General”.",
    ]


def test_an_unknown_username_is_explained(manager, project):
    page = browser_of(manager).post(f"/projects/{project.pk}/members/", {"username": "nobody", "role": Role.VIEWER})
    assert "needs an invitation" in page.text


def test_an_archived_project_takes_no_jobs_until_restored(manager, project):
    browser_of(manager).post(f"/projects/{project.pk}/archive/")
    assert not manager.billable_projects()
    browser_of(manager).post(f"/projects/{project.pk}/restore/")
    assert list(manager.billable_projects()) == [project]


def test_an_edit_from_a_stale_page_does_not_restore(manager, project):
    projects.set_archived(manager, Project.objects.get(pk=project.pk), True)
    project.reference = "PO-8"
    projects.edit_project(manager, project)
    assert Project.objects.get(reference="PO-8").archived_at


def test_the_switcher_remembers_and_returns_to_the_section(creator, project, secret):
    browser = browser_of(creator)
    assert browser.post("/projects/switch/", {"project": secret.pk}).status_code == 404
    membership = Membership.objects.create(user=creator.user, project=secret)
    assert 'name="next" value="/library"' in browser.get("/library", {"project": project.pk}).text
    assert browser.post("/projects/switch/", {"project": secret.pk, "next": "/library"}).url == "/library"
    assert browser.post("/projects/switch/", {"project": secret.pk, "next": "//example.com"}).url == "/"
    creator.user.refresh_from_db()
    assert current_project(creator) == secret
    membership.delete()
    assert current_project(creator) == project


def test_admin_edits_go_through_the_actions(administrator, creator, project):
    row = creator.user.memberships.get()
    inline = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-id": row.pk, "0-user": administrator.user.pk, "0-role": 1}
    form = {"name": "General", "reference": "PO-9"} | {f"memberships-{name}": value for name, value in inline.items()}
    browser_of(administrator).post(f"/admin/accounts/project/{project.pk}/change/", form)
    assert audited() == [
        "Changed the reference of project “General” from none to “PO-9”.",
        "Removed designer from “General”.",
        "Added administrator to “General” as a viewer.",
    ]


def test_an_id_too_large_for_the_database_is_refused_like_any_other(client, manager, project):
    client.force_login(manager.user)
    huge = 10**25
    assert client.post(f"/projects/{project.pk}/members/{huge}/remove/").status_code == 404
    for page in ("/people/invite/", "/tokens/new/"):
        assert "projects" in client.post(page, {"name": "Editor", "projects": huge}).context["form"].errors
