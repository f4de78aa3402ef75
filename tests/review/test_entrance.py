"""Who gets in, and what a guest's browser is made to fetch."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from sumeboard.review.actions import links
from sumeboard.review.actions.brand import set_brand
from sumeboard.review.models import Decision, Remark
from tests.library.media import uploaded
from tests.review.conftest import Phone

PASSPHRASE = "café by the sea"


@pytest.fixture
def locked(share, stills):
    return share(*stills, title="Spring looks", passphrase=PASSPHRASE)


def addresses_in(html):
    return set(re.findall(r'\b(?:href|src|poster|action|hx-post)="([^"#][^"]*)"', html))


def test_all_that_any_guest_page_names_is_under_one_path(administrator, share, stored, stills, locked):
    set_brand(administrator, "Studio", logo=uploaded())
    clip = stored(b"a clip", "video/mp4", thumbnail=stills[0].thumbnail)
    phone = Phone(share(stills[0], clip, allows_downloads=True), "Client")
    phone.answer(clip, "comment", text="Slower", seconds="1.5")
    forged = Client(enforce_csrf_checks=True).post(phone.url("finish"))
    refusals = [forged, phone.client.get("/review/"), phone.client.get("/review/a/b.c", follow=True)]
    pages = [phone.page, Phone(locked).page, phone.post("finish").text, *(each.text for each in refusals)]

    named = set().union(*map(addresses_in, pages))

    assert [each.status_code for each in refusals] == [403, 404, 404]
    assert len(named) > 15
    assert [url for url in named if not url.startswith("/review/")] == []
    assert {phone.client.get(url).status_code for url in named} == {200, 405}


def test_redirects_stay_under_the_path(phone, stills):
    answers = [phone.client.get(phone.url().removesuffix("/")), phone.post("name", name="Client"), phone.post()]
    assert {answer["Location"] for answer in answers} == {phone.url()}
    assert phone.answer(stills[0])["Location"] == f"{phone.url()}#result-{stills[0].uuid}"


def test_only_the_listed_static_files_are_served(client, db):
    assert client.get(reverse("review-static", args=["guest.css"]))["Content-Type"] == "text/css"
    assert client.get(reverse("review-static", args=["admin.css"])).status_code == 404


def test_the_address_stays_out_of_indexes_caches_and_other_sites(phone, stills):
    page, file = (phone.client.get(url) for url in (phone.url(), phone.url("file", stills[0])))
    assert "no-store" in page["Cache-Control"]
    for response in (page, file):
        assert (response["Referrer-Policy"], response["X-Robots-Tag"][:7]) == ("same-origin", "noindex")


def test_a_wrong_an_expired_and_a_revoked_link_look_alike(creator, share, stills, clock, client):
    expired, revoked = share(*stills, days=1), share(*stills)
    clock.shift(86_399)
    assert client.get(expired.guest_path).status_code == 200
    clock.shift(1)
    links.revoke(creator, revoked.uuid)

    answers = [client.get(path) for path in (expired.guest_path, revoked.guest_path, f"/review/{'0' * 32}/")]

    assert len({(answer.status_code, answer.text) for answer in answers}) == 1
    assert "Ask whoever sent it" in answers[0].text


def test_a_passphrase_guards_the_title_the_files_and_the_forms(locked, stills):
    phone = Phone(locked)
    assert "Spring looks" not in phone.page
    assert PASSPHRASE not in locked.passphrase_hash
    assert phone.post(passphrase="by the sea").status_code == 422
    refused = [phone.load("thumbnail", stills[0]), phone.load("file", stills[0]), phone.post("name", name="Client")]
    assert {each.status_code for each in refused} == {403}

    phone.post(passphrase="cafe\u0301 by the sea ")

    assert "Spring looks" in phone.page
    assert phone.load("file", stills[0]).status_code == 200


def test_one_links_cookie_opens_no_other(share, stills, locked):
    other = Phone(share(*stills, passphrase=PASSPHRASE))
    other.post(passphrase=PASSPHRASE)
    assert other.client.cookies["guest"]["path"] == other.url()

    other.link = locked

    assert other.load("file", stills[0]).status_code == 403


def test_a_new_passphrase_shuts_out_those_already_in(creator, phone, link, stills):
    links.change(creator, link.uuid, links.Terms(passphrase=PASSPHRASE))
    assert phone.load("file", stills[0]).status_code == 403
    phone.post(passphrase=PASSPHRASE)
    assert phone.load("file", stills[0]).status_code == 200

    links.change(creator, link.uuid, links.Terms(passphrase="another one"))

    assert phone.load("file", stills[0]).status_code == 403


def test_guessing_is_slowed_even_for_the_right_passphrase(locked, clock):
    phone = Phone(locked)
    assert {phone.post(passphrase=f"guess {number}").status_code for number in range(10)} == {422}
    assert phone.post(passphrase=PASSPHRASE).status_code == 429
    clock.shift(301)
    assert phone.post(passphrase=PASSPHRASE).status_code == 302


def test_writes_are_limited_for_the_link_however_many_browsers(clock, link, share, stills):
    phones = [Phone(link, "Client"), Phone(link, "Colleague")]
    statuses = [phones[n % 2].answer(stills[0], "comment", text=f"Note {n}").status_code for n in range(120)]

    assert statuses == [302] * 118 + [429] * 2
    assert Remark.objects.count() == 118
    assert "Note 117" in phones[0].page
    assert Phone(share(*stills), "Client").answer(stills[0]).status_code == 302
    clock.shift(61)
    assert phones[0].answer(stills[0]).status_code == 302


def test_a_post_needs_the_pages_token(phone, stills):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', phone.page)[1]
    phone.client.handler.enforce_csrf_checks = True

    assert phone.answer(stills[0]).status_code == 403
    assert not Decision.objects.exists()
    assert phone.answer(stills[0], csrfmiddlewaretoken=token).status_code == 302
