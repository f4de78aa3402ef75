import pytest

from sumeboard.accounts.models import User

pytestmark = pytest.mark.django_db

DESIGNER = {"username": "designer", "password": "a long test password"}
FORM = {"login": "designer", "password": DESIGNER["password"]}


@pytest.fixture(autouse=True)
def account():
    User.objects.create_user(**DESIGNER)


@pytest.mark.parametrize(("wanted", "reached"), [("/?view=list", "/?view=list"), ("https://elsewhere.example/", "/")])
def test_signing_in_returns_only_to_our_own_pages(client, wanted, reached):
    assert client.post("/sign-in/", FORM | {"next": wanted}).url == reached


def test_a_wrong_password_is_refused_in_words(client):
    assert "do not match" in client.post("/sign-in/", FORM | {"password": "wrong"}).text


def test_signing_out_needs_a_post(client):
    client.login(**DESIGNER)

    assert client.get("/sign-out/").status_code == 405
    assert client.post("/sign-out/").url == "/sign-in/"
    assert client.get("/").status_code == 302


@pytest.mark.parametrize("sandbox", [True, False])
def test_the_page_says_when_it_is_the_sandbox(client, settings, sandbox):
    settings.SUME_SANDBOX = sandbox

    assert ("Sandbox" in client.get("/sign-in/").text) == sandbox
