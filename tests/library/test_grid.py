import html
import re
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from jobs.actions.cancel import cancel
from sumeboard.accounts.models import Project, Role
from sumeboard.library import grid
from sumeboard.library.actions.verdicts import set_verdict
from sumeboard.library.models import Collection
from tests.library.items import found, ids, result, upload
from tests.studio.pages import HTMX, shown, toast
from tests.threads import at_once


@pytest.fixture
def designer(client, creator):
    client.force_login(creator.user)
    return client


def tiles_on(page):
    return re.findall(r'data-asset="([\w-]+)"', page.text)


def named(*assets):
    return [str(asset.uuid) for asset in assets]


def follow(client, page, rel):
    return client.get(html.unescape(re.search(rf'href="([^"]+)" rel="{rel}"', page.text)[1]))


def test_the_address_may_end_in_a_slash_as_the_other_pages_do(designer, creator):
    photo = upload(creator)

    assert tiles_on(designer.get("/library/")) == named(photo)


def test_pages_keep_their_filter_and_their_place(designer, creator, monkeypatch):
    monkeypatch.setattr(grid, "PAGE_SIZE", 2)
    items = named(*(upload(creator, "바다 & co.png") for _ in range(5)))[::-1]
    upload(creator, "other.png")

    first = designer.get("/library", {"q": "바다 & co"})
    upload(creator, "바다 & co.png")
    second = follow(designer, first, "next")
    third = follow(designer, second, "next")

    assert [tiles_on(page) for page in (first, second, third)] == [items[:2], items[2:4], items[4:]]
    assert 'rel="next"' not in third.text
    assert tiles_on(follow(designer, third, "prev")) == items[2:4]


def test_a_page_costs_no_query_per_tile(designer, make_job):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            designer.get("/library")
        return len(captured)

    result(make_job())
    queries()
    with_one = queries()
    for _ in range(5):
        result(make_job())

    assert queries() == with_one


def test_a_refresh_sends_only_what_changed(designer, creator):
    picked, _ = upload(creator), upload(creator)
    state = shown(designer.get("/library"))
    assert designer.get("/refresh/library/", state).status_code == 204

    designer.post("/library/verdict/", {"asset": ids(picked), "verdict": "picked"})
    newcomer = upload(creator)

    assert tiles_on(designer.get("/refresh/library/", state)) == named(newcomer, picked)
    held = designer.get("/refresh/library/", state | {"hold": newcomer.pk - 1})
    assert tiles_on(held) == named(picked)
    assert "New items" in held.text


def test_a_tile_is_drawn_as_its_version_says_though_it_changes_meanwhile(transactional_db, designer, creator):
    state = shown(designer.get("/library"))
    picked = upload(creator, verdict="picked")

    def clear_before_drawing(execute, sql, *rest):
        if '"jobs_asset"."sha256"' in sql:
            at_once([lambda: set_verdict(creator, ids(picked), "")])
        return execute(sql, *rest)

    with connection.execute_wrapper(clear_before_drawing):
        answer = designer.get("/refresh/library/", state)

    assert found(creator)[0].verdict == ""
    assert shown(answer)["tiles"].startswith(f"{picked.pk}.picked")
    assert 'data-verdict="picked"' in answer.text


def test_a_clip_shows_a_frame_until_its_poster_comes(designer, make_job):
    clip = result(make_job(), content_type="video/mp4")
    page = designer.get("/library")
    assert f'/files/{clip.uuid}/#t=0.1" preload="metadata"' in page.text

    clip.thumbnail = "poster.webp"
    clip.save()

    assert f'poster="/files/{clip.uuid}/preview/"' in designer.get("/refresh/library/", shown(page)).text


def test_work_without_a_file_is_found_by_status(designer, make_job, creator):
    waiting, canceled, other = make_job("a fox"), make_job("a fox"), make_job("a hare")
    cancel(creator, canceled.uuid)

    def jobs(query):
        return re.findall(r'href="/jobs/([\w-]+)/"', designer.get(f"/library?{query}").text)

    assert jobs("status=unfinished") == named(other, waiting)
    assert jobs("status=unfinished&q=FOX") == named(waiting)
    assert jobs("status=canceled") == named(canceled)
    assert jobs("status=canceled&kind=video") == []


def test_what_people_typed_stays_text(designer, creator):
    markup = '"><b>x'
    designer.post("/library/collect/", {"asset": ids(upload(creator, markup)), "name": markup})

    page = designer.get("/library", {"q": markup, "collection": Collection.objects.get().pk, "model": ""})

    assert len(tiles_on(page)) == 1
    assert "<b>" not in page.text + designer.get("/library", {"person": markup}).text


def test_buttons_work_with_and_without_script(designer, creator):
    items = {"asset": ids(upload(creator), upload(creator))}
    here = "http://testserver/library?kind=upload"

    assert toast(designer.post("/library/collect/", items | {"name": "Look A"}, headers=HTMX)) == "Added to “Look A”."
    look = Collection.objects.get()
    assert designer.post(f"/library/collections/{look.pk}/remove/", items, headers={"Referer": here}).url == here
    assert designer.post("/library/trash/", items, headers={"Referer": "http://other.example/"}).url == "/library"
    assert toast(designer.post("/library/restore/", items, headers=HTMX)) == "Restored 2 items."
    assert designer.post("/library/trash/", {"asset": "nonsense"}).status_code == 422
    assert not look.assets.exists()


def test_a_viewer_is_offered_no_change(client, member, creator):
    upload(creator)
    client.force_login(member("client", Role.VIEWER).user)

    page = client.get("/library")

    assert len(tiles_on(page)) == 1
    assert "/library/verdict/" not in page.text


def test_emptying_the_trash_asks_first(client, manager, project):
    item = upload(manager, trashed_at=timezone.now())
    client.force_login(manager.user)
    url = f"/library/trash/empty/{project.pk}/"

    question = client.get(url)
    assert "1 item" in question.text
    assert client.post(url).status_code == 422
    assert found(manager, "status=trashed") == [item]

    as_of = re.search(r'name="as_of" value="([^"]+)"', question.text)[1]
    assert toast(client.post(url, {"as_of": as_of}, headers=HTMX)) == "Deleted 1 item for good."


def test_an_open_page_stays_on_its_project_when_another_tab_switches(designer, creator):
    upload(creator, "boat.png")
    page = designer.get("/library?q=boat")
    creator.user.current_project = Project.objects.create(name="Other")
    creator.user.current_project.memberships.create(user=creator.user)
    creator.user.save()

    url = html.unescape(re.search(r'hx-get="(/refresh/library/[^"]+)"', page.text)[1])

    assert designer.get(f"{url}&{urlencode(shown(page))}").status_code == 204
    assert tiles_on(designer.get("/library?q=boat")) == []
