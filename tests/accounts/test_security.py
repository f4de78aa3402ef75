"""Passwords and two-factor sign-in."""

import re
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client

from sumeboard.accounts import passwords
from sumeboard.accounts.models import AuditEntry, User

pytestmark = pytest.mark.django_db

PASSWORD = "a long test password"
NEW = {"password1": "another long password", "password2": "another long password"}


@pytest.fixture
def user(client):
    user = User.objects.create_superuser("designer", "designer@example.com", PASSWORD)
    client.force_login(user)
    return user


@pytest.fixture
def code(client, user, clock, django_capture_on_commit_callbacks):
    """Turns on two-factor sign-in, and gives what the person's app shows."""
    assert client.get("/security/two-factor/on/").url.startswith("/security/confirm/")
    page = client.post("/security/confirm/?next=/security/two-factor/on/", {"password": PASSWORD}, follow=True)
    secret = page.context["form"].secret

    def code():
        return format_hotp_value(hotp_value(secret, int(time.time()) // 30))

    with django_capture_on_commit_callbacks(execute=True):
        assert "Recovery codes" in client.post("/security/two-factor/on/", {"code": code()}, follow=True).text
    clock.shift(90)
    return code


def after_password(password=PASSWORD):
    browser = Client()
    browser.post("/sign-in/", {"login": "designer", "password": password})
    return browser


def is_in(browser):
    return browser.get("/admin/").status_code == 200


def audited():
    return list(AuditEntry.objects.order_by("pk").values_list("what", flat=True))


def test_a_new_password_needs_the_old_one_and_ends_other_sign_ins(client, user):
    elsewhere = after_password()

    assert "not your current" in client.post("/security/password/", NEW | {"oldpassword": "wrong"}).text
    assert client.post("/security/password/", NEW | {"oldpassword": PASSWORD}).url == "/security/"

    assert (is_in(client), is_in(elsewhere)) == (True, False)
    assert audited() == ["Changed their password."]


def test_someone_with_no_password_is_told_so(client, creator):
    client.force_login(creator.user)

    assert "You have none" in client.get("/security/password/", follow=True).text


def test_a_code_guards_the_site_and_admin_and_works_once(code):
    browser, other = after_password(), after_password()
    assert not is_in(browser)
    assert browser.post("/sign-in/code/").url == "/sign-in/code/"

    browser.post("/sign-in/code/", {"code": code()})
    other.post("/sign-in/code/", {"code": code()})

    assert (is_in(browser), is_in(other)) == (True, False)
    assert audited() == ["Turned on two-factor sign-in."]


def test_codes_cannot_be_guessed_at_length(code):
    for _ in range(5):
        after_password().post("/sign-in/code/", {"code": "guess"})

    assert "Too many wrong tries" in after_password().post("/sign-in/code/", {"code": code()}).text


def test_a_recovery_code_works_once(client, code):
    spare = {"code": client.get("/security/recovery-codes/").context["unused_codes"][0]}
    browsers = [after_password(), after_password()]
    for browser in browsers:
        browser.post("/sign-in/code/", spare)

    assert [is_in(browser) for browser in browsers] == [True, False]


def test_replacing_codes_and_turning_it_off(client, code, django_capture_on_commit_callbacks):
    for path in ("/security/recovery-codes/new/", "/security/two-factor/off/"):
        assert client.get(path).status_code == 200
        with django_capture_on_commit_callbacks(execute=True):
            assert client.post(path, follow=True).status_code == 200

    assert is_in(after_password())
    assert audited()[1:] == ["Replaced their recovery codes.", "Turned off two-factor sign-in."]


def test_a_reset_link_works_once_and_signs_in(client, user):
    link, browser = passwords.reset_path(user), Client()

    browser.post(browser.get(link).url, NEW)

    assert (is_in(browser), is_in(client)) == (True, False)
    assert "no longer works" in Client().get(link).text
    assert audited() == ["Set a new password with a reset link."]


def test_a_reset_link_lasts_a_day(user, clock):
    link = passwords.reset_path(user)
    clock.shift(24 * 3600 + 1)

    assert "no longer works" in Client().get(link).text


def test_a_reset_link_is_no_way_around_the_code(user, code):
    user.refresh_from_db()
    browser = Client()

    assert browser.post(browser.get(passwords.reset_path(user)).url, NEW).url == "/sign-in/code/"
    assert not is_in(browser)


def test_a_forgotten_password_is_mailed_a_few_times_and_strangers_learn_nothing(user, settings, mailoutbox):
    settings.EMAIL_CONFIGURED, settings.PUBLIC_URL = True, "http://board.example.com"

    unknown = Client().post("/sign-in/forgot/", {"email": "nobody@example.com"})
    asked = [Client().post("/sign-in/forgot/", {"email": "Designer@example.com"}) for _ in range(4)]

    assert "Check your e-mail" in unknown.text
    assert [response.status_code for response in asked] == [200, 200, 200, 429]
    assert [message.to for message in mailoutbox] == [["designer@example.com"]] * 3
    link = re.search(r"http://board.example.com(\S+)", mailoutbox[0].body)[1]
    assert "Set a new password" in Client().get(link, follow=True).text


def test_without_e_mail_it_says_whom_to_ask(user, mailoutbox):
    assert "Ask an administrator" in Client().post("/sign-in/forgot/", {"email": user.email}).text
    assert mailoutbox == []
