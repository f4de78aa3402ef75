import pytest
from django.urls import reverse

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Notice, Project, Role, Token
from sumeboard.library.actions import comments
from sumeboard.library.actions.comments import add_comment, delete_comment
from sumeboard.library.models import Comment
from sumeboard.library.models.comments import MAX_LENGTH
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound
from tests.library.items import upload
from tests.studio.pages import HTMX, shown


@pytest.fixture
def item(creator):
    return upload(creator)


def told(comment):
    return {notice.user.username for notice in Notice.objects.filter(key=comment.notice_key)}


def test_the_maker_and_earlier_commenters_are_told_while_they_are_members(item, creator, manager, member):
    viewer = member("client lead", Role.VIEWER)
    assert told(add_comment(viewer, item.uuid, "Warmer?")) == {"designer"}
    assert told(add_comment(manager, item.uuid, "Agreed.")) == {"designer", "client lead"}
    Membership.objects.filter(user=viewer.user).delete()
    assert told(add_comment(creator, item.uuid, "On it.")) == {"producer"}


def test_sending_the_latest_comment_again_adds_nothing(item, creator, manager):
    for actor in (creator, creator, manager, creator):
        add_comment(actor, item.uuid, "Yes")
    assert [comment.user for comment in item.comments.all()] == [creator.user, manager.user, creator.user]


@pytest.mark.parametrize(
    "text", ["", " \n", "a" * (MAX_LENGTH + 1), "a\x00", "\ud800"], ids=lambda text: ascii(text[:3])
)
def test_bad_text_is_refused(item, creator, text):
    with pytest.raises(Invalid):
        add_comment(creator, item.uuid, text)


def test_a_browsers_line_breaks_count_once(item, creator):
    assert len(add_comment(creator, item.uuid, "a\r\n" * (MAX_LENGTH // 2)).text) == MAX_LENGTH - 1


def test_an_item_holds_only_so_many(item, creator, monkeypatch):
    monkeypatch.setattr(comments, "MAX_PER_ASSET", 1)
    add_comment(creator, item.uuid, "One")
    with pytest.raises(Conflict):
        add_comment(creator, item.uuid, "Two")


def test_outsiders_and_read_only_tokens_change_nothing(item, creator, member):
    comment = add_comment(creator, item.uuid, "Mine")
    outsider = member("outsider", project=Project.objects.create(name="Autumn"))
    reader = Actor(creator.user, Token(read_only=True, all_projects=True))
    for actor, refusal in ((outsider, NotFound), (reader, Forbidden)):
        with pytest.raises(refusal):
            add_comment(actor, item.uuid, "Hello")
        with pytest.raises(refusal):
            delete_comment(actor, comment.pk)


def test_its_writer_or_a_manager_deletes_a_comment_and_its_notices(item, creator, manager, member):
    writer = member("retoucher")
    first, second = (add_comment(writer, item.uuid, text) for text in ("One", "Two"))
    with pytest.raises(Forbidden):
        delete_comment(creator, first.pk)
    delete_comment(writer, first.pk)
    delete_comment(manager, second.pk)
    assert not Comment.objects.exists()
    assert not Notice.objects.exists()


def test_an_open_page_gains_only_the_new_comment_as_text(client, item, creator, manager):
    client.force_login(creator.user)
    page = client.post(reverse("comment", args=[item.uuid]), {"text": "First"}, follow=True)
    assert "First" in page.text
    refresh = reverse("refresh-item", args=[item.uuid])
    assert client.get(refresh, shown(page), headers=HTMX).status_code == 204
    add_comment(manager, item.uuid, "<b>Second</b>")
    news = client.get(refresh, shown(page), headers=HTMX).text
    assert "&lt;b&gt;Second" in news
    assert "First" not in news
    assert "Delete" not in news


def test_the_page_says_plainly_why_a_comment_was_refused(client, item, creator):
    client.force_login(creator.user)
    response = client.post(reverse("comment", args=[item.uuid]), {"text": " "}, headers=HTMX)
    assert (response.status_code, response.text) == (400, "Write something first.")


def test_admin_lists_and_deletes_comments(client, item, creator, administrator):
    comment = add_comment(creator, item.uuid, "Off brand")
    client.force_login(administrator.user)
    changelist = reverse("admin:library_comment_changelist")
    assert "Off brand" in client.get(changelist, {"q": "brand"}).text
    assert "Off brand" in client.get(reverse("admin:library_comment_change", args=[comment.pk])).text
    client.post(changelist, {"action": "remove", "_selected_action": comment.pk})
    assert not Comment.objects.exists()
