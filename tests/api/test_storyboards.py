import pytest

from sumeboard.accounts.models import Project
from sumeboard.library.actions.uploads import store_upload
from sumeboard.storyboards.models import Storyboard
from tests.api.conftest import Api
from tests.library.media import uploaded
from tests.library.test_downloads import downloaded
from tests.storyboards.boards import charged, decide, start

STILLS = {"model": "aurora-2", "settings": {"resolution": "1K"}}
CLIPS = {"model": "flipbook-mini", "settings": {"resolution": "480p"}}


def patch(api, path, body):
    return api.client.patch(f"/api/v1{path}", body, "application/json")


def test_from_scenes_to_a_delivery(api, creator, engine, sandbox):
    sandbox.switches.small_media = True
    made = api.post("/storyboards", {"name": "Harbour", "scenes": [{"prompt": "a gull", "seconds": 4}]})
    assert made.status_code == 201
    path = f"/storyboards/{made.json()['id']}"
    gull, net = (scene["id"] for scene in api.post(f"{path}/scenes", {"shots": "a net"}).json()["scenes"])

    quote = api.post(f"{path}/quotes", STILLS | {"kind": "still"}).json()
    assert quote["total_usd"] == "0.06"
    assert api.post(f"{path}/stills", STILLS, key="").status_code == 400
    assert api.post(f"{path}/stills", STILLS | {"max_usd": "0.05"}).status_code == 409
    first, repeat = (api.post(f"{path}/stills", STILLS | {"digest": quote["digest"]}, key="stills") for _ in range(2))
    assert (first.status_code, repeat.status_code, first.json()) == (202, 200, repeat.json())
    assert api.post(f"{path}/stills", STILLS).json()["error"]["code"] == "nothing_to_run"
    engine.finish()

    decide(creator, Storyboard.objects.get(), 1)
    assert api.post(f"{path}/clips", CLIPS).status_code == 202
    assert api.post(f"{path}/stills", STILLS | {"scene": net, "edits": {"prompt": "a red net"}}).status_code == 202
    engine.finish()
    assert charged(sandbox) == [("a gull", 3), ("a gull", 12), ("a net", 3), ("a red net", 3)]
    assert api.get("/storyboards").json()["items"][0]["counts"] == {
        "scenes": 2,
        "boarded": 2,
        "approved": 1,
        "animated": 1,
    }

    retouched = str(store_upload(creator, None, uploaded()).uuid)
    scene = patch(api, f"{path}/scenes/{gull}", {"still": retouched, "number": 2}).json()
    assert (scene["still"]["id"], scene["clip_out_of_date"], scene["number"], scene["seconds"]) == (
        retouched,
        True,
        2,
        4,
    )
    assert [line["stands"] for line in api.get(f"{path}/sign-offs").json()["items"]] == [False]
    assert list(downloaded(api.get(f"{path}/delivery"))[0]) == ["stills/01.png", "stills/02.png"]

    assert api.client.delete(f"/api/v1{path}/scenes/{net}").status_code == 204
    board = patch(api, path, {"style": "Ink"}).json()
    assert (board["name"], board["style"], len(board["scenes"])) == ("Harbour", "Ink", 1)
    assert api.client.delete(f"/api/v1{path}").status_code == 204
    assert api.get(path).status_code == 404


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "scenes"),
        ({"shots": "a", "scenes": [{"prompt": "a"}]}, "scenes"),
        ({"scenes": [{"prompt": "a"}, {"prompt": "b", "seconds": 10**20}]}, "scenes.1.seconds"),
        ({"scenes": [{"caption": "Dawn"}]}, "scenes.0.prompt"),
        ({"shots": "a", "ratio": "5:1"}, "ratio"),
        ({"shots": "a", "references": ["a picture"]}, "references"),
    ],
)
def test_bad_input_is_refused_by_its_field(api, body, field):
    refused = api.post("/storyboards", {"name": "Harbour"} | body)
    assert (refused.status_code, list(refused.json()["error"]["fields"])) == (422, [field])
    assert not Storyboard.objects.exists()


def test_the_list_is_paged_and_shows_only_ones_own_projects(api, creator, member):
    path = [f"/storyboards/{start(creator, name=name).uuid}" for name in "AB"][-1]
    first = api.get("/storyboards", {"limit": 1}).json()
    second = api.get("/storyboards", {"limit": 1, "cursor": first["next_cursor"]}).json()
    assert [page["items"][0]["name"] for page in (first, second)] == ["B", "A"]
    outsider = Api(member("outsider", project=Project.objects.create(name="Other")))
    assert outsider.get("/storyboards").json()["items"] == []
    assert (outsider.get(path).status_code, outsider.post(f"{path}/stills", STILLS).status_code) == (404, 404)
