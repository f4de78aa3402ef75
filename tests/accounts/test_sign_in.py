import re

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client

from sumeboard.accounts.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "a long test password"


@pytest.fixture(autouse=True)
def account():
    return User.objects.create_user("designer", password=PASSWORD, is_staff=True)


def attempt(name="designer", password=PASSWORD, *, address="192.0.2.1", headers=None, **fields):
    form = {"login": name, "password": password, **fields}
    return Client(REMOTE_ADDR=address).post("/sign-in/", form, headers=headers)


@pytest.mark.parametrize(("wanted", "reached"), [("/?view=list", "/?view=list"), ("https://elsewhere.example/", "/")])
def test_signing_in_returns_only_to_our_own_pages(wanted, reached):
    assert attempt(next=wanted).url == reached


@pytest.mark.parametrize("name", ["designer", "nobody"])
def test_a_refusal_does_not_say_whether_the_name_exists(name):
    assert "do not match" in attempt(name, "wrong").text


def test_signing_out_needs_a_post(client, account):
    client.force_login(account)

    assert client.get("/sign-out/").status_code == 405
    assert client.post("/sign-out/").url == "/sign-in/"
    assert client.get("/").status_code == 302


@pytest.mark.parametrize("sandbox", [True, False])
def test_the_page_says_when_it_is_the_sandbox(client, settings, sandbox):
    settings.SUME_SANDBOX = sandbox

    assert ("Sandbox" in client.get("/sign-in/").text) == sandbox


@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/email/", "/signup/", "/sso/callback/"])
def test_there_is_no_way_to_sign_up(client, path):
    assert client.get(path).status_code == 404


def test_five_wrong_passwords_lock_that_name_at_that_address_for_five_minutes(clock):
    for number, name in enumerate(["designer", "Designer", "DESIGNER", " designer", "designer"]):
        attempt(name, "wrong", headers={"X-Forwarded-For": f"198.51.100.{number}"})

    assert "Too many wrong tries" in attempt(headers={"X-Forwarded-For": "198.51.100.99"}).text
    assert attempt(address="192.0.2.2").status_code == 302
    clock.shift(301)
    assert attempt().status_code == 302


def test_attempts_are_counted_where_every_process_sees_them():
    cache.clear()
    attempt(password="wrong")

    with connection.cursor() as cursor:
        cursor.execute("SELECT COUNT(*) FROM sumeboard_cache")
        assert cursor.fetchone()[0] > 0


def test_someone_who_keeps_trying_does_not_lock_out_their_office(settings):
    small_office = re.sub(r"\d+(?=/5m/ip)", "7", settings.ACCOUNT_RATE_LIMITS["login_failed"])
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"login_failed": small_office}
    for _ in range(10):
        attempt("forgetful", "wrong")

    assert [attempt().status_code for _ in range(10)] == [302] * 10


def test_guesses_spread_over_addresses_or_names_are_limited_too(settings):
    limits = {"account_guessed": "3/h/key", "login_failed": "5/5m/key,3/5m/ip"}
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | limits
    for number in range(3):
        attempt(password="wrong", address=f"198.51.100.{number}")
        attempt(f"guess{number}", "wrong", address="203.0.113.1")

    assert "Too many wrong tries" in attempt().text
    assert "Too many wrong tries" in attempt("another", "wrong", address="203.0.113.1").text


def test_django_admin_takes_no_password_of_its_own(client, account):
    User.objects.create_superuser("owner", password=PASSWORD)
    credentials = {"username": "owner", "password": PASSWORD}

    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == "/sign-in/?next=/admin/"
    client.post("/admin/login/", credentials)
    assert "_auth_user_id" not in client.session
    client.force_login(account)
    client.post("/admin/login/", credentials)
    assert client.session["_auth_user_id"] == str(account.pk)
    assert client.get("/admin/password_change/").url == "/security/password/"
