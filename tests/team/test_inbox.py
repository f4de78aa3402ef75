import re

from sumeboard.accounts.actions.notices import count_unread
from sumeboard.accounts.inbox import notify
from sumeboard.accounts.models import Notice
from tests.team.visitors import browser_of


def tell(actor, key="held", **more):
    notify([actor.user], key=key, title=f"About {key}", path="/library", **more)
    return Notice.objects.get(user=actor.user, key=key)


def test_the_count_follows_the_refresh(creator):
    browser = browser_of(creator)
    pieces = re.findall(r'id="(banners|unread)-all"[^>]*data-version="(\w+)"', browser.get("/tokens/").text)
    shown = {region: f"all.{version}" for region, version in pieces}
    assert browser.get("/refresh/", shown).status_code == 204
    tell(creator)
    assert 'class="unread-count">1<' in browser.get("/refresh/", shown).text


def test_opening_marks_as_read_and_goes_there(creator, manager):
    notice = tell(creator)
    assert browser_of(manager).post(f"/inbox/{notice.pk}/open/").status_code == 404
    assert count_unread(creator) == 1
    assert browser_of(creator).post(f"/inbox/{notice.pk}/open/").url == "/library"
    assert count_unread(creator) == 0


def test_mark_all_leaves_what_arrived_since(creator):
    _, seen, unseen = (tell(creator, key) for key in "abc")
    browser_of(creator).post(f"/inbox/read-to/{seen.pk}/")
    assert list(Notice.objects.unread()) == [unseen]


def test_leaving_a_project_hides_its_notices(creator, project):
    tell(creator, project_id=project.pk)
    creator.user.memberships.all().delete()
    assert "About held" not in browser_of(creator).get("/inbox/").text
    assert count_unread(creator) == 0


def test_pages_hold_every_notice_once(creator):
    for number in range(120):
        tell(creator, str(number))
    browser, path, seen = browser_of(creator), ["/inbox/"], []
    while path:
        page = browser.get(path[0]).text
        seen += map(int, re.findall(r"About (\d+)", page))
        path = re.findall(r'href="([^"]+)" rel="next"', page)
    assert seen == list(reversed(range(120)))
    assert "99+" in page
    assert browser.get("/inbox/?before=soon").status_code == 400
