from sumeboard.accounts.models import Project
from tests.api.conftest import Api
from tests.library.items import ids, result, upload


def listed(api, **query):
    return [item["id"] for item in api.get("/library", query).json()["items"]]


def test_searches_and_pages(api, make_job, creator):
    older, newer = result(make_job("雪山の猫")), upload(creator, "猫.jpg")
    result(make_job("a dog"))

    first = api.get("/library", {"q": "猫", "limit": 1}).json()
    second = api.get("/library", {"q": "猫", "limit": 1, "cursor": first["next_cursor"]}).json()

    described = [(item["id"], item["name"], item["prompt"]) for item in first["items"] + second["items"]]
    assert described == [(str(newer.uuid), "猫.jpg", None), (str(older.uuid), None, "雪山の猫")]
    assert second["next_cursor"] is None
    assert listed(api, kind="upload", since="2020-01-01", project=newer.project_id) == [str(newer.uuid)]
    assert list(api.get("/library", {"verdict": "maybe"}).json()["error"]["fields"]) == ["verdict"]


def test_culls_collects_and_trashes(api, creator):
    item, _ = upload(creator), upload(creator)
    body, only_it = {"ids": ids(item)}, [str(item.uuid)]

    assert api.post("/library/verdict", body | {"verdict": "picked"}).json() == {"count": 1}
    [look] = api.post("/collections", body | {"name": "Look A"}).json()["collections"]
    api.post("/library/trash", body)
    assert (listed(api, status="trashed"), listed(api, verdict="picked")) == (only_it, [])

    api.post("/library/restore", body)
    assert listed(api, verdict="picked") == listed(api, collection=look["id"]) == only_it
    assert api.get("/collections").json()["items"] == [look]

    api.post("/library/verdict", body | {"verdict": None})
    api.post(f"/collections/{look['id']}/remove", body)
    assert listed(api, verdict="picked") == listed(api, collection=look["id"]) == []


def test_an_outsider_finds_nothing(api, creator, member):
    body = {"ids": ids(upload(creator))}
    api.post("/collections", body | {"name": "Look A"})
    outsider = Api(member("outsider", project=Project.objects.create(name="Other")))

    assert listed(outsider, q="photo") == outsider.get("/collections").json()["items"] == []
    assert outsider.post("/library/trash", body).status_code == 404
