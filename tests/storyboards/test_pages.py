import re
from functools import partial

import pytest
from django.urls import reverse

from jobs.models import Job
from sumeboard.accounts.models import Role
from sumeboard.library.actions.trash import trash
from sumeboard.library.actions.uploads import store_upload
from sumeboard.review.actions import replies
from sumeboard.storyboards.actions import scenes
from sumeboard.storyboards.models import Scene, Storyboard
from tests.library.media import uploaded
from tests.library.test_downloads import downloaded
from tests.review.conftest import Phone
from tests.storyboards.boards import CLIPS, again, charged, decide, panel, run, share, start
from tests.studio.pages import HTMX, FormReader, shown, toast


@pytest.fixture
def client(client, creator):
    client.force_login(creator.user)
    return client


def url(name, board, number=None):
    return reverse(name, args=[board.uuid, *([panel(board, number).scene.uuid] if number else [])])


def paying(page):
    """What a browser would send on pressing a page's paying button."""
    reader = FormReader()
    reader.feed(page.text.partition("<main")[2])
    agreed = re.search(r'name="agreed" value="(\w+)"', page.text)[1]
    wanted = ("press", "shown", "model", "settings_of", "resolution", "generate_audio", "kind", "prompt", "seconds")
    return {name: reader.values[name][0] for name in wanted if name in reader.values} | {"agreed": agreed}


def test_a_refused_shot_list_keeps_all_that_was_entered(client, creator, project, engine):
    reference = store_upload(creator, None, uploaded()).handle
    given = {
        "project": project.pk,
        "name": "<b>Spot",
        "ratio": "1:1",
        "references": reference,
        "shots": "a | b | c | d",
    }
    refused = client.post(reverse("new-storyboard"), given)
    assert refused.status_code == 422
    assert all(text in refused.text for text in ("Line 1: Give the seconds", "a | b | c | d", reference))

    page = client.post(reverse("new-storyboard"), given | {"shots": "<i>Dawn | a harbour"}, follow=True)
    assert Storyboard.objects.get().references == [reference]
    assert ("&lt;b&gt;Spot" in page.text, "<i>Dawn" in page.text) == (True, False)
    assert "0 boarded" in client.get(reverse("storyboards")).text

    client.post(url("edit-storyboard", page.context["board"]), {"name": "Spot", "ratio": "4:5"})
    assert Storyboard.objects.values_list("ratio", "references").get() == ("4:5", [])


def test_a_refresh_sends_only_the_scene_that_changed(client, creator, boarded):
    seen = shown(client.get(url("storyboard", boarded)))
    assert client.get(url("refresh-storyboard", boarded), seen).status_code == 204
    decide(creator, boarded, 2, approved=False, text="Warmer, please")
    answer = client.get(url("refresh-storyboard", boarded), seen).text
    assert re.findall(r'aria-label="Scene (\d)"', answer) == ["2"]
    assert "Warmer, please" in answer


def test_a_refresh_notices_whatever_changes_a_scene(client, creator, manager, boarded, engine):
    first = panel(boarded, 2)
    change = partial(scenes.change_scene, creator, boarded.uuid, first.scene.uuid)
    for step in (
        lambda: change({"caption": "Tea"}),
        lambda: run(creator, boarded, again(boarded, 2)),
        engine.finish,
        lambda: change({"still": first.still.asset.uuid}),
        lambda: scenes.upload_still(creator, boarded.uuid, first.scene.uuid, uploaded()),
        lambda: replies.record_approval(manager, panel(boarded, 2).still.asset.uuid, name="Client", note="By phone"),
        lambda: trash(creator, [panel(boarded, 2).still.asset.uuid]),
        lambda: trash(creator, [first.still.asset.uuid]),
    ):
        seen = shown(client.get(url("storyboard", boarded)))
        step()
        answer = client.get(url("refresh-storyboard", boarded), seen).text
        assert re.findall(r'aria-label="Scene (\d)"', answer) == ["2"]


def test_the_client_still_reads_a_scenes_comments_once_it_is_redone(creator, boarded, engine):
    first, link = panel(boarded, 2).still.asset, share(creator, boarded)
    phone, stranger = Phone(link, "Client"), Phone(share(creator, boarded))
    phone.answer(first, "changes", text="Make it red")
    run(creator, boarded, again(boarded, 2))
    engine.finish()
    replies.reply(creator, link.uuid, first.uuid, "It is red now")

    assert all(words in phone.page for words in ("Make it red", "It is red now", "0 of 3 decided"))
    assert (str(first.uuid) in phone.page, "it red" in stranger.page) == (False, False)
    assert (phone.load("file", first).status_code, phone.answer(first).status_code) == (404, 404)
    assert phone.load("file", panel(boarded, 2).still.asset).status_code == 200


def test_the_price_on_the_button_is_paid_once(client, board, engine, sandbox):
    page = client.get(
        url("generate-stills", board), {"model": "aurora-2", "settings_of": "aurora-2", "resolution": "2K"}
    )
    assert "Generate 3 for $0.15" in page.text
    form = paying(page)
    assert client.post(url("generate-stills", board), form | {"resolution": "1K"}).status_code == 409
    assert client.post(url("generate-stills", board), form | {"reprice": ""}).status_code == 200
    assert not Job.objects.exists()

    said = [client.post(url("generate-stills", board), form, follow=True).text for _ in range(2)]
    engine.finish()
    assert ("Making 3 stills." in said[0], "already started" in said[1]) == (True, True)
    assert [cents for _, cents in charged(sandbox)] == [5, 5, 5]
    assert "Nothing to make" in client.get(url("generate-stills", board)).text
    assert paying(client.get(url("scene", board, 1)))["resolution"] == "2K"


def test_a_flagged_scene_stops_the_button(client, creator, boarded):
    decide(creator, boarded, 1, 2)
    client.post(url("change-scene", boarded, 2), {"seconds": 2})
    page = client.get(url("animate-approved", boarded), {"model": "daydream-3"}).text
    assert "Daydream 3 cannot make 2 s" in page
    assert re.search(r'id="run"[^>]*disabled', page)


def test_a_scene_is_redone_beside_the_clients_comment(client, creator, boarded, engine, sandbox):
    decide(creator, boarded, 2, approved=False, text="Make it red")
    page = client.get(url("scene", boarded, 2))
    assert ("Make it red" in page.text, "Redo the still for $0.03" in page.text) == (True, True)
    form = paying(page) | {"prompt": "a red flask"}
    said = [toast(client.post(url("redo-scene", boarded, 2), form, headers=HTMX)) for _ in range(2)]
    assert said == ["Making 1 still.", "That was already started."]
    assert "already has a still on its way" in client.post(url("scene", boarded, 2), form, headers=HTMX).text
    engine.finish()
    assert [charge.prompt for charge in sandbox.charges()[3:]] == ["a red flask"]
    assert "What was said of still 1" in client.get(url("scene", boarded, 2)).text


def test_a_viewer_is_offered_nothing_to_change(client, member, boarded):
    client.force_login(member("viewer", Role.VIEWER).user)
    for address in (url("storyboard", boarded), url("scene", boarded, 1)):
        page = client.get(address)
        assert page.status_code == 200
        assert "<form" not in page.text.partition("<main")[2].partition("</main>")[0]


def test_the_hand_over_is_numbered_and_records_who_approved_what(client, creator, manager, boarded, engine):
    decide(creator, boarded, 1, 2)
    run(creator, boarded, CLIPS)
    engine.finish()
    second = panel(boarded, 2).scene.uuid
    scenes.upload_still(creator, boarded.uuid, second, uploaded())
    scenes.change_scene(creator, boarded.uuid, second, {"caption": "=../Coffee"})
    replies.record_approval(manager, panel(boarded, 2).still.asset.uuid, name="Brand lead", note="By phone")

    files, manifest = downloaded(client.get(url("download-storyboard", boarded)))
    assert [re.match(r"\w+/\d+", name)[0] for name in files] == ["stills/01", "clips/01", "stills/02", "stills/03"]
    assert all(name.count("/") == 1 for name in files)
    assert [row["decided_by"] for row in manifest.values()] == ["Client", "", "Brand lead", ""]

    trash(creator, [panel(boarded, 2).stills.results[0].asset.uuid])
    paper = client.get(url("print-storyboard", boarded))
    record = [(line.scene.number, str(line.result), line.stands) for line in paper.context["record"]]
    assert record == [(1, "Still 1", True), (2, "Still 1", False), (2, "Still 2", True)]
    assert ("Recorded by producer: By phone" in paper.text, "a harbour" in paper.text) == (True, False)
    assert client.get(url("play-storyboard", boarded)).text.count("<video") == 1


@pytest.mark.parametrize("name", ["storyboards", "storyboard", "print-storyboard"])
def test_queries_do_not_grow_with_the_work(name, client, creator, boarded, engine, django_assert_max_num_queries):
    address = reverse(name) if name == "storyboards" else url(name, boarded)
    decide(creator, boarded, 1)
    client.get(address)
    with django_assert_max_num_queries(100) as before:
        client.get(address)
    count = len(before)
    start(creator)
    run(creator, boarded, again(boarded, 3))
    decide(creator, boarded, 2, text="Lovely")
    run(creator, boarded, CLIPS)
    engine.finish()
    with django_assert_max_num_queries(count):
        client.get(address)


def test_admin_removes_through_the_same_actions(client, administrator, boarded):
    client.force_login(administrator.user)
    first = panel(boarded, 1).scene
    assert "a flask" in client.get(f"/admin/storyboards/storyboard/{boarded.pk}/change/").text
    assert client.get(f"/admin/storyboards/scene/{first.pk}/change/").status_code == 200
    client.post("/admin/storyboards/scene/", {"action": "remove", "_selected_action": first.pk})
    assert list(Scene.objects.values_list("number", flat=True)) == [1, 2]
    client.post("/admin/storyboards/storyboard/", {"action": "remove", "_selected_action": boarded.pk})
    assert (Storyboard.objects.count(), Job.objects.count()) == (0, 3)
