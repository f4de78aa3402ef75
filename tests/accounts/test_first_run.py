from functools import partial

import pytest

from sumeboard.accounts import first_run
from sumeboard.accounts.models import User
from sumeboard.web.problems import NotFound
from tests.threads import at_once

pytestmark = pytest.mark.django_db

ACCOUNT = {"username": "producer", "password1": "a long test password", "password2": "a long test password"}


def test_the_link_creates_an_administrator_and_signs_them_in(client):
    response = client.post(first_run.link_path(), ACCOUNT, follow=True)

    user = User.objects.get()
    assert user.is_superuser
    assert user.is_staff
    assert response.context["user"] == user
    assert first_run.link_path() is None


def test_a_used_link_stays_dead_even_with_no_administrator_left(client):
    link = first_run.link_path()
    client.post(link, ACCOUNT)
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404

    User.objects.update(is_superuser=False)

    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert first_run.link_path() not in (None, link)


@pytest.mark.parametrize("secret", ["0" * 32, "é"])
def test_another_link_creates_nobody(client, secret):
    assert client.post(f"/first-run/{secret}/", ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_a_refused_password_keeps_the_link_and_the_name(client):
    link = first_run.link_path()

    response = client.post(link, ACCOUNT | {"password1": "short", "password2": "short"})

    assert "too short" in response.text
    assert 'value="producer"' in response.text
    assert first_run.link_path() == link


def test_the_sign_in_page_mentions_the_link_without_giving_it_away(client):
    page = client.get("/sign-in/").text

    assert "no administrator yet" in page
    assert first_run.link_path() not in page


@pytest.mark.django_db(transaction=True)
def test_racing_requests_make_one_administrator():
    secret = first_run.link_path().split("/")[-2]
    racers = [User(username=f"racer{number}") for number in range(4)]

    at_once([partial(first_run.create_administrator, secret, racer) for racer in racers], refusal=NotFound)

    assert sum(bool(racer.pk) for racer in racers) == User.objects.count() == 1
