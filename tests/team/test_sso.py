import httpx
import pytest
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from sumeboard.accounts.models import Role, User
from sumeboard.team.actions import invitations, people
from sumeboard.team.models import Invitation
from tests.team.provider import CLIENT_ID, CLIENT_SECRET, Provider

ADDRESS = "designer@example.com"
PASSWORD = "a long test password"


@pytest.fixture
def provider(settings, monkeypatch, db):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Provider() as provider:
        client = {"name": "Studio ID", "client_id": CLIENT_ID, "secret": CLIENT_SECRET}
        client["settings"] = {"server_url": provider.url, "oauth_pkce_enabled": True}
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [client | {"provider_id": "sso"}]}}
        settings.OIDC_ISSUER, settings.OIDC_NAME = provider.url, "Studio ID"
        yield provider


@pytest.fixture
def come_back(provider):
    """Follows a page that leaves for the provider, which vouches for `claims`. Gives where it sends the browser."""

    def come_back(leaving, **claims):
        provider.claims = {"sub": "1"} | claims
        return httpx.get(leaving.context["url"], trust_env=False).headers["Location"]

    return come_back


@pytest.fixture
def sign_in(come_back):
    """Who ends up signed in."""

    def sign_in(path="/sso/", **claims):
        browser = Client()
        answer = browser.get(come_back(browser.post(path, {"sso": ""}), **claims))
        assert answer.status_code < 500
        return User.objects.filter(pk=browser.session.get("_auth_user_id")).first()

    return sign_in


@pytest.fixture
def designer(db):
    return User.objects.create_user("designer", ADDRESS, PASSWORD)


def test_it_is_off_until_it_is_set_up(client, db):
    assert "Continue with" not in client.get("/sign-in/").text
    assert client.post("/sso/").status_code == 404


def test_a_stranger_gets_no_account(sign_in):
    assert sign_in(email="stranger@example.com", email_verified=True) is None
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "claims",
    [
        {"email": ADDRESS},
        {"email": ADDRESS, "email_verified": False},
        {"email": ADDRESS, "email_verified": "false"},
        {"email": "desıgner@example.com", "email_verified": True},
        {"preferred_username": "designer"},
        {"email": ADDRESS, "email_verified": True, "aud": "another client"},
    ],
)
def test_an_unproven_claim_opens_nobodys_account(sign_in, designer, claims):
    assert sign_in(**claims) is None
    assert not SocialAccount.objects.exists()


def test_a_verified_address_connects_one_identity_which_then_needs_no_address(sign_in, designer):
    assert sign_in(email=ADDRESS, email_verified=True) == designer
    assert sign_in() == designer
    assert sign_in(sub="2", email=ADDRESS, email_verified=True) is None
    assert User.objects.get().check_password(PASSWORD)


def test_the_same_subject_at_another_provider_is_someone_else(sign_in, designer, settings):
    sign_in(email=ADDRESS, email_verified=True)
    settings.OIDC_ISSUER = "https://id.example.com"

    assert sign_in() is None


def test_it_is_no_way_around_two_factor_or_deactivation(sign_in, designer, administrator):
    assert sign_in(email=ADDRESS, email_verified=True) == designer
    factor = Authenticator.objects.create(user=designer, type="totp", data={})
    assert sign_in() is None

    factor.delete()
    people.deactivate(administrator, designer)
    assert sign_in() is None


def test_an_invitation_can_be_accepted_with_it(sign_in, designer, manager, project):
    issued = invitations.invite(manager, Invitation(name="Retoucher", role=Role.VIEWER), [project])

    user = sign_in(issued.path, preferred_username="designer", email=ADDRESS)

    assert user not in (None, designer)
    assert (user.email, user.has_usable_password(), user.memberships.get().role) == ("", False, Role.VIEWER)
    assert sign_in() == user
    assert Client().get(issued.path).status_code == 404


def test_an_invitation_revoked_on_the_way_makes_nobody(client, come_back, manager, project):
    issued = invitations.invite(manager, Invitation(name="Retoucher"), [project])
    callback = come_back(client.post(issued.path, {"sso": ""}))
    invitations.revoke(manager, issued.invitation.pk)

    assert client.get(callback).status_code == 404
    assert User.objects.count() == 1


def test_connecting_asks_for_the_password_and_can_be_undone(client, come_back, sign_in, designer):
    client.force_login(designer)
    leaving = client.post(client.post("/sso/connect/").url, {"password": PASSWORD})

    assert "Disconnect" in client.get(come_back(leaving), follow=True).text
    assert sign_in() == designer
    client.post("/sso/disconnect/")
    assert sign_in() is None


def test_an_answer_meant_for_another_browser_signs_nobody_in(client, come_back, designer):
    callback = come_back(Client().post("/sso/"), email=ADDRESS, email_verified=True)

    assert "did not finish" in client.get(callback).text
    assert "_auth_user_id" not in client.session


def test_a_provider_that_is_down_is_said_in_words(client, provider):
    provider.__exit__()

    assert "did not finish" in client.post("/sso/").text
