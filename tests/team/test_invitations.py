from functools import partial

import pytest
from django.test import Client

from jobs.models import Budget
from sumeboard.accounts.actions.tokens import issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import AuditEntry, Membership, Project, Role, User
from sumeboard.team.actions import invitations, people
from sumeboard.team.models import Invitation
from sumeboard.web.problems import Forbidden, NotFound
from tests.threads import at_once

ACCOUNT = {"username": "freelancer", "password1": "a long test password", "password2": "a long test password"}


@pytest.fixture
def invite(client, manager, project):
    def invite(by=manager, **changes):
        client.force_login(by.user)
        form = {"name": "Retoucher", "projects": [project.pk], "role": Role.CREATOR, "period": "month"}
        return client.post("/people/invite/", form | changes)

    return invite


def test_one_link_gives_an_account_its_projects_role_and_cap(invite, project):
    link, guest = invite(usd="25.50", period="total", role=Role.VIEWER).context["link"], Client()
    assert "$25.50 in total" in guest.get(link).text

    guest.post(link, ACCOUNT | {"is_superuser": "on", "email": "other@example.com"})

    user = User.objects.get(pk=guest.session["_auth_user_id"])
    assert (str(user), user.email, user.is_superuser) == ("Retoucher", "", False)
    assert list(user.memberships.values_list("project", "role")) == [(project.pk, Role.VIEWER)]
    assert list(Budget.objects.values_list("user", "period", "micros")) == [(user.pk, "total", 25_500_000)]
    deeds = AuditEntry.objects.order_by("pk").values_list("what", flat=True)
    assert [deed.split()[0] for deed in deeds] == ["Invited", "Accepted", "Added", "Set"]
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404


def test_a_cap_of_nothing_is_still_a_cap(invite):
    Client().post(invite(usd="0").context["link"], ACCOUNT)

    assert Budget.objects.get().micros == 0


def test_the_link_is_kept_nowhere(invite, client):
    response = invite()
    secret = response.context["link"].split("/")[-2]

    assert len(secret) >= 43
    assert "no-store" in response["Cache-Control"]
    kept = [*Invitation.objects.values(), *AuditEntry.objects.values(), client.get("/people/").text]
    assert secret not in str(kept)


@pytest.mark.parametrize("ending", ["expired", "revoked", "inviter demoted", "inviter deactivated for a while"])
def test_a_link_that_has_ended_makes_nobody(invite, client, manager, administrator, clock, ending):
    link = invite().context["link"]

    if ending == "expired":
        clock.shift(Invitation.LIFETIME)
    elif ending == "revoked":
        client.post(f"/people/invitations/{Invitation.objects.get().pk}/revoke/")
    elif ending == "inviter demoted":
        manager.user.memberships.update(role=Role.CREATOR)
    else:
        people.deactivate(administrator, manager.user)
        people.reactivate(administrator, manager.user)

    assert Client().post(link, ACCOUNT).status_code == 404
    assert not User.objects.filter(username="freelancer").exists()


@pytest.mark.parametrize("fault", [{"username": "PRODUCER"}, {"password1": "short", "password2": "short"}])
def test_a_refused_form_keeps_the_link(invite, fault):
    link = invite().context["link"]

    assert Client().post(link, ACCOUNT | fault).context["form"].errors
    assert Client().post(link, ACCOUNT).status_code == 302


def test_trying_the_link_while_signed_in_does_not_use_it(invite, client):
    assert client.post(invite().context["link"], ACCOUNT).status_code == 409
    assert Invitation.objects.get().state == "Pending"


def test_a_manager_invites_only_into_their_projects(invite, creator, project, member):
    other = Project.objects.create(name="Secret")

    for projects in ([], [other.pk], [project.pk, other.pk]):
        assert "projects" in invite(projects=projects).context["form"].errors
    assert invite(by=creator).status_code == 403
    assert not Invitation.objects.exists()


def test_a_manager_neither_sees_nor_revokes_one_that_also_leads_elsewhere(invite, client, administrator, manager):
    Project.objects.create(name="Secret")
    invite(by=administrator, projects=list(Project.objects.values_list("pk", flat=True)))
    client.force_login(manager.user)

    assert "Retoucher" not in client.get("/people/").text
    assert client.post(f"/people/invitations/{Invitation.objects.get().pk}/revoke/").status_code == 404


def test_a_token_invites_nobody(administrator):
    token, _ = issue_token(administrator, administrator.user, "Script")

    with pytest.raises(Forbidden):
        invitations.invite(Actor(administrator.user, token), Invitation(name="Retoucher"), [])


@pytest.mark.parametrize("bad", [{"usd": "-1"}, {"usd": "NaN"}, {"usd": "9999999999"}, {"email": "Taken@example.com"}])
def test_bad_input_is_named_and_what_was_typed_is_kept(invite, bad):
    User.objects.create_user("taken", "taken@example.com")

    response = invite(**bad)

    assert list(response.context["form"].errors) == list(bad)
    assert 'value="Retoucher"' in response.text


def test_it_is_mailed_when_possible_and_copyable_when_that_fails(invite, settings, mailoutbox, monkeypatch):
    assert "Copy this link" in invite(email="a@example.com").text
    settings.EMAIL_CONFIGURED, settings.PUBLIC_URL = True, "http://board.example.com"

    link = invite(email="b@example.com").context["link"]
    assert [(message.to, link in message.body) for message in mailoutbox] == [(["b@example.com"], True)]

    def refuse(*args):
        raise ConnectionRefusedError

    monkeypatch.setattr("sumeboard.accounts.mail.send_mail", refuse)
    response = invite(email="c@example.com")
    assert "could not be sent" in response.text
    assert Client().get(response.context["link"].removeprefix(settings.PUBLIC_URL)).status_code == 200


def test_admin_shows_and_revokes(invite, admin_client):
    invite()
    pk = Invitation.objects.get().pk

    assert "Pending" in admin_client.get(f"/admin/team/invitation/{pk}/change/").text
    admin_client.post("/admin/team/invitation/", {"action": "revoke", "_selected_action": pk})

    assert "Revoked" in admin_client.get("/admin/team/invitation/").text
    assert Invitation.objects.get().revoked_at


@pytest.mark.django_db(transaction=True)
def test_racing_guests_make_one_account(manager, project):
    invitation = invitations.invite(manager, Invitation(name="Retoucher"), [project]).invitation
    guests = [User(username=f"racer{number}") for number in range(4)]

    at_once([partial(invitations.accept, invitation.pk, guest) for guest in guests], refusal=NotFound)

    assert sum(bool(guest.pk) for guest in guests) == Membership.objects.exclude(user=manager.user).count() == 1


def test_inviting_from_a_projects_page_ticks_that_project_alone(client, administrator):
    pitch = Project.objects.create(name="Pitch")
    client.force_login(administrator.user)
    link = f"/people/invite/?project={pitch.pk}"

    assert link in client.get(f"/projects/{pitch.pk}/").text
    ticks = client.get(link).context["form"]["projects"]
    assert [tick.choice_label for tick in ticks if tick.data["selected"]] == ["Pitch"]
