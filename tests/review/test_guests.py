"""Deciding, commenting and finishing."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.models import Job
from sumeboard.accounts.models import Membership, Notice, Role
from sumeboard.library.actions import collections, comments
from sumeboard.review import decisions, progress, sources
from sumeboard.review.actions import guests, links, replies
from sumeboard.review.models import Decision, Remark
from sumeboard.web.problems import NotFound
from tests.library.items import ids
from tests.review.conftest import PROMPT, Phone

MARKUP = '<img src=x onerror="alert(1)">'


def standing(*assets):
    latest = decisions.latest(asset.pk for asset in assets)
    return [latest[asset.pk].approved if asset.pk in latest else None for asset in assets]


@pytest.fixture
def collected(creator, stills):
    [collection] = collections.add_to_collection(creator, ids(*stills), "Look A")
    return Phone(links.share(creator, sources.find(creator, "collection", pk=collection.pk)), "Client")


def test_a_decision_belongs_to_one_result_with_name_and_time(clock, phone, stills):
    phone.answer(stills[0])
    phone.answer(stills[1], "changes", text="Warmer")

    assert standing(*stills) == [True, False, None]
    assert list(stills[0].decisions.values_list("name", "at")) == [("Client", timezone.now())]
    assert stills[1].remarks.get().text == "Warmer"
    assert "2 of 3 decided" in phone.page


def test_a_repeat_adds_nothing_and_a_change_of_mind_keeps_the_record(phone, stills):
    for answer in ("approve", "approve", "changes"):
        phone.answer(stills[0], answer, text="Lovely")
    assert [decision.approved for decision in stills[0].decisions.all()] == [True, False]
    assert Remark.objects.count() == 1


def test_nothing_is_written_without_a_name(link, stills):
    phone = Phone(link)
    assert [phone.post("name", name=name).status_code for name in (" ", "a\0b", "x" * 81)] == [422] * 3
    assert {phone.answer(stills[0]).status_code, phone.post("finish").status_code} == {403}
    assert not Decision.objects.exists()


@pytest.mark.parametrize("bad", [{"text": "x" * 2001}, {"text": "a\0"}, *({"seconds": s} for s in ("nan", "-1", "x"))])
def test_a_refused_comment_leaves_its_decision_unmade(phone, stills, bad):
    assert phone.answer(stills[0], **{"text": "Fine"} | bad).status_code == 422
    assert standing(stills[0]) == [None]


def test_a_comment_on_a_clip_records_the_playback_time(share, stored):
    still, clip = stored(), stored(b"a clip", "video/mp4")
    phone = Phone(share(still, clip), "Client")
    for asset in (still, clip):
        phone.answer(asset, "comment", text="Here", seconds="62.47")
    assert [remark.seconds for remark in Remark.objects.all()] == [None, 62.47]
    assert ">1:02.4<" in phone.page
    assert standing(still, clip) == [None, None]


def test_approve_the_rest_spares_what_was_decided_or_never_seen(creator, collected, stills, stored):
    collected.answer(stills[0], "changes")
    later, unshared = stored(), stored()
    collections.add_to_collection(creator, ids(later), "Look A")

    collected.post("approve-rest", asset=ids(*stills, unshared))

    assert standing(*stills, later, unshared) == [False, True, True, None, None]
    assert "3 of 4 decided" in collected.page


def test_a_long_review_is_paged_and_the_rest_means_this_page(monkeypatch, phone, stills):
    monkeypatch.setattr(progress, "PAGE_SIZE", 2)
    second = phone.client.get(phone.url(), {"page": 2}).text
    assert [f'name="asset" value="{still.uuid}"' in second for still in stills] == [False, False, True]
    assert "0 of 3 decided" in second


def test_finishing_tells_the_team_once_and_again_only_for_news(phone, stills, manager, member, link):
    member("editor")
    member("observer", Role.VIEWER)
    phone.answer(stills[0])
    phone.answer(stills[1], "changes", text="Warmer")
    assert not Notice.objects.exists()

    phone.post("finish")
    replies.reply(manager, link.uuid, stills[1].uuid, "Will do")
    phone.post("finish")

    assert sorted(Notice.objects.values_list("user__username", flat=True)) == ["designer", "producer"]
    assert manager.user.notices.values_list("title", "body", "path").get() == (
        "Client finished reviewing “Spring looks”",
        "1 approved, 1 with changes requested, 1 undecided. Comments: 1.",
        link.get_absolute_url(),
    )
    phone.answer(stills[2])
    phone.post("finish")
    assert manager.user.notices.count() == 2


def test_someone_who_left_the_project_is_not_told(stills, creator, manager):
    link = links.share(manager, sources.selection(manager, ids(*stills)))
    Membership.objects.filter(user=creator.user).delete()
    assert Phone(link, "Client").post("finish").status_code == 200
    assert [notice.user for notice in Notice.objects.all()] == [manager.user]


def test_a_write_that_loses_the_race_with_revoking_is_refused(creator, link, stills):
    guest = guests.Guest(link, "Client")
    links.revoke(creator, link.uuid)
    with pytest.raises(NotFound):
        guests.decide(guest, stills[0].uuid, approved=True)


def test_one_links_guests_learn_nothing_of_anothers(phone, share, stills, manager):
    Phone(share(*stills), "Rival").answer(stills[0], text="Ours is better")
    replies.record_approval(manager, stills[1].uuid, name="Director", note="After some arguing")
    page = phone.page
    assert [words in page for words in ("Rival", "Ours is better", "arguing", "Director")] == [False] * 3 + [True]
    assert "1 of 3 decided" in page


@pytest.mark.parametrize("switch", [None, "shows_prompts", "shows_costs", "shows_comments", "allows_downloads"])
def test_each_switch_shows_its_own_thing_only(creator, share, stills, switch):
    Job.objects.update(quote_micros=777_770_000, reserved_micros=777_770_000)
    comments.add_comment(creator, stills[0].uuid, "They will never notice")
    signs = {"shows_prompts": PROMPT, "shows_costs": "777.77", "shows_comments": "never notice"}
    signs |= {"allows_downloads": "/download/", "model": "aurora", "project": "General"}

    page = Phone(share(*stills, **{switch: True} if switch else {}), "Client").page

    assert [name for name, sign in signs.items() if sign in page] == ([switch] if switch else [])


def test_text_stays_text(creator, share, stored, make_job):
    asset = stored(job=make_job(MARKUP))
    comments.add_comment(creator, asset.uuid, MARKUP)
    phone = Phone(share(asset, title=MARKUP, shows_prompts=True, shows_comments=True), MARKUP)
    data = {"answer": "approve", "text": MARKUP}
    redrawn = phone.client.post(phone.url("answer", asset), data, headers={"HX-Request": "true"})
    for html in (redrawn.text, phone.page, phone.post("finish").text):
        assert "<img src=x" not in html
        assert "&lt;img src=x" in html


def test_the_page_costs_the_same_queries_however_much_it_shows(creator, share, stored, make_job):
    def queries(count):
        assets = [stored(job=make_job()) for _ in range(count)]
        phone = Phone(share(*assets, shows_prompts=True, shows_costs=True, shows_comments=True), "Client")
        for asset in assets:
            comments.add_comment(creator, asset.uuid, "Ours")
            phone.answer(asset, text="Theirs")
        with CaptureQueriesContext(connection) as made:
            assert phone.page.count("Theirs") == count
        return len(made)

    assert queries(1) == queries(5)
