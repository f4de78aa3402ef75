"""The Share dialog, the Links pages, replies, recorded approvals and admin."""

import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from sumeboard.accounts.models import AuditEntry, Project, Role
from sumeboard.library.actions import collections, trash
from sumeboard.review import decisions
from sumeboard.review.actions import links, replies
from sumeboard.review.actions.brand import set_brand
from sumeboard.review.models import Brand, Decision, Link, Remark
from sumeboard.web.problems import Conflict, Forbidden, Invalid
from tests.library.items import ids
from tests.library.media import picture, sound, uploaded
from tests.review.conftest import Phone, signed_in

HTMX = {"HX-Request": "true"}
MARKUP = "<img src=x>"
WARNING = "A client outside your network cannot open this link"


def audited():
    return list(AuditEntry.objects.filter(topic="reviews").order_by("pk").values_list("what", flat=True))


@pytest.fixture
def designer(creator):
    return signed_in(creator, headers=HTMX)


def test_a_selection_is_shared_with_everything_off(designer, stills):
    asked = designer.post(reverse("share"), {"asset": ids(*stills[::-1])})
    assert (asked["HX-Retarget"], Link.objects.count()) == ("#dialog", 0)
    assert "checked" not in asked.text

    made = designer.post(reverse("make-link"), {"asset": ids(*stills[::-1]), "title": "Spring", "days": 7})

    link = Link.objects.get()
    assert f'value="http://testserver/review/{link.secret}/"' in made.text
    assert [row.asset for row in link.selected.all()] == stills[::-1]
    assert (link.extras, link.passphrase_hash) == ([], "")
    assert audited() == [
        f"Made review link {link.uuid} to a selection, open until {link.expires_at.date()}, no passphrase"
    ]


def test_the_dialog_offers_the_links_that_are_already_open(creator, designer, stills):
    [collection] = collections.add_to_collection(creator, ids(*stills), "Look A")
    source = {"kind": "collection", "source": collection.pk}
    for _ in range(2):
        designer.post(reverse("make-link"), source | {"title": "Look A", "days": 7})
    kept, revoked = Link.objects.all()
    links.revoke(creator, revoked.uuid)

    dialog = designer.get(reverse("share"), source).text

    assert (kept.secret in dialog, revoked.secret in dialog) == (True, False)
    assert "kind=collection" in designer.get(reverse("library"), {"collection": collection.pk}).text


def test_share_on_a_results_page_ignores_the_filter_it_was_opened_from(designer, stills):
    page = designer.get(reverse("item", args=[stills[0].uuid]), {"kind": "image"}).text
    assert f'hx-get="{reverse("share")}?asset={stills[0].uuid}"' in page


def test_a_fault_keeps_what_was_typed(designer, stills):
    typed = {"asset": ids(*stills), "title": "Spring", "days": 7, "passphrase": "abc", "shows_costs": "on"}
    again = designer.post(reverse("make-link"), typed).text
    assert all(words in again for words in ("Use 6 to 200", 'value="Spring"', "checked", str(stills[2].uuid)))
    assert not Link.objects.exists()


@pytest.mark.parametrize(
    ("url", "warns"),
    [
        *((url, True) for url in ("", "http://localhost:8000", "https://192.168.1.5", "https://[fd00::1]")),
        *((url, True) for url in ("http://100.64.0.1", "https://studio", "https://mac.local")),
        ("https://board.example.com", False),
    ],
)
def test_the_dialog_says_when_a_client_could_not_get_in(settings, designer, stills, url, warns):
    settings.PUBLIC_URL = url
    shared = {"asset": ids(*stills), "title": "Spring", "days": 7}
    asked, made = designer.get(reverse("share"), shared).text, designer.post(reverse("make-link"), shared).text
    assert (WARNING in asked, WARNING in made) == (warns, warns)
    assert f'value="{url or "http://testserver"}/review/' in made


def test_one_link_never_spans_projects_or_the_trash(creator, share, stored):
    other = Project.objects.create(name="Another client")
    other.memberships.create(user=creator.user)
    with pytest.raises(Invalid):
        share(stored(), stored(project=other))
    trash.trash(creator, ids(trashed := stored()))
    with pytest.raises(Conflict):
        share(trashed)


def test_a_viewer_follows_a_review_but_never_gets_its_address(member, creator, link):
    for actor, gets in ((member("observer", Role.VIEWER), False), (creator, True)):
        for url in (reverse("links"), link.get_absolute_url()):
            page = signed_in(actor).get(url).text
            assert ("Spring looks" in page, link.secret in page) == (True, gets)


def test_settings_reopen_an_expired_link_but_not_a_revoked_one(clock, creator, share, stills):
    link = share(*stills, days=1, passphrase="by the sea", shows_costs=True)
    clock.shift(2 * 86_400)
    designer, edit = signed_in(creator), reverse("edit-link", args=[link.uuid])

    designer.post(edit, {"title": "Again", "days": 7, "allows_downloads": "on"})

    link.refresh_from_db()
    assert (link.state, link.extras, bool(link.passphrase_hash)) == ("open", ["downloads"], True)
    designer.post(edit, {"title": "Again", "remove_passphrase": "on"})
    assert "Again" in Phone(link).page
    for _ in range(2):
        designer.post(reverse("revoke-link", args=[link.uuid]))
    assert designer.post(edit, {"title": "Again", "days": 7}).status_code == 409
    assert [what.split()[0] for what in audited()] == ["Made", "Changed", "Changed", "Revoked"]


def test_the_team_sees_the_comment_on_the_results_page_and_replies(designer, link, share, stills):
    phone, other = Phone(link, MARKUP), Phone(share(*stills), "Rival")
    phone.answer(stills[0], "changes", text=f"Warmer {MARKUP}")
    reply = reverse("reply-to-client", args=[link.uuid, stills[0].uuid])
    for url in (reverse("item", args=[stills[0].uuid]), link.get_absolute_url()):
        page = designer.get(url).text
        assert all(words in page for words in ("Changes requested", "Warmer &lt;img", reply))
        assert MARKUP not in page

    for _ in range(2):
        assert designer.post(reply, {"text": "On its way"}).status_code == 204

    assert (phone.page.count("On its way"), other.page.count("On its way")) == (1, 0)


def test_a_reply_that_nobody_could_read_is_refused(creator, link, stills, stored):
    with pytest.raises(Conflict, match="does not show"):
        replies.reply(creator, link.uuid, stored().uuid, "Done")
    links.revoke(creator, link.uuid)
    with pytest.raises(Conflict, match="revoked"):
        replies.reply(creator, link.uuid, stills[0].uuid, "Done")
    assert not Remark.objects.exists()


def test_a_manager_records_an_approval_that_came_by_other_means(manager, designer, phone, stills):
    phone.answer(stills[0], "changes")
    url, word = reverse("record-approval", args=[stills[0].uuid]), {"name": "Client", "note": "By phone"}
    producer = signed_in(manager, headers=HTMX)
    assert designer.post(url, word).status_code == 403
    assert producer.post(url, word | {"note": " "}).text == "Give a note of 1 to 200 ordinary characters."

    for _ in range(2):
        producer.post(url, word)

    latest = decisions.latest([stills[0].pk])[stills[0].pk]
    assert (latest.approved, latest.recorded_by, Decision.objects.count()) == (True, manager.user, 2)
    assert audited()[-1] == f"Recorded “Approved by Client” on item {stills[0].uuid}"
    producer.post(url, word | {"changes": "yes"})
    assert not stills[0].decisions.last().approved


def test_the_pages_cost_the_same_queries_however_much_they_show(manager, share, stored):
    producer = signed_in(manager)

    def queries(count):
        assets = [stored() for _ in range(count)]
        link, *_ = [share(*assets) for _ in assets]
        for asset in assets:
            Phone(link, "Client").answer(asset, text="Theirs")
            replies.record_approval(manager, asset.uuid, name="Client", note="By phone")
        with CaptureQueriesContext(connection) as made:
            assert producer.get(link.get_absolute_url()).text.count("Theirs") == count
            producer.get(reverse("links"))
        return len(made)

    assert queries(1) == queries(5)


def test_admin_renews_and_revokes_through_the_same_actions(administrator, link):
    admin, listed = signed_in(administrator), reverse("admin:review_link_changelist")
    assert link.secret not in admin.get(reverse("admin:review_link_change", args=[link.pk])).text
    for action in ("renew", "revoke"):
        admin.post(listed, {"action": action, "_selected_action": link.pk})
    assert [what.split()[0] for what in audited()] == ["Made", "Changed", "Revoked"]


def test_the_studios_name_and_logo_are_set_in_admin(administrator, phone):
    admin, url = signed_in(administrator), reverse("admin:review_brand_changelist")
    large = picture("JPEG", Image.new("RGB", (2000, 1080), "white"))

    admin.post(url, {"name": "Harbour & Co", "logo": uploaded(large)})

    assert "Harbour &amp; Co" in phone.page
    assert Image.open(io.BytesIO(phone.client.get(reverse("review-logo")).content)).size == (200, 108)
    for bad in (b"<svg/>", sound()):
        assert admin.post(url, {"name": "Other", "logo": uploaded(bad)}).context["form"].errors.keys() == {"logo"}
    admin.post(url, {"name": "Harbour", "remove_logo": "on"})
    assert phone.client.get(reverse("review-logo")).status_code == 404


@pytest.mark.parametrize(
    ("marks", "ground", "is_light"), [("white", 0, True), ("navy", 0, False), ("white", 255, False)]
)
def test_a_light_logo_on_nothing_gets_a_dark_ground(administrator, manager, marks, ground, is_light):
    logo = Image.new("RGBA", (40, 40), (255, 255, 255, ground))
    logo.paste(marks, (10, 10, 30, 30))
    with pytest.raises(Forbidden):
        set_brand(manager, "Ours")
    set_brand(administrator, "", logo=uploaded(picture(image=logo)))
    assert Brand.current().logo_is_light == is_light
