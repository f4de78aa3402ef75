import io

from django.utils import timezone
from PIL import Image

from sumeboard.accounts.models import Project
from tests.api.conftest import Api
from tests.library.items import ids, result, upload
from tests.library.media import picture
from tests.library.test_downloads import downloaded, stored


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


def test_a_collection_is_renamed_and_deleted_and_its_items_stay(api, creator):
    item = upload(creator)
    [look] = api.post("/collections", {"ids": ids(item), "name": "Look A"}).json()["collections"]
    assert api.send("PATCH", f"/collections/{look['id']}", {"name": "Look B"}).json() == look | {"name": "Look B"}
    assert api.get(f"/library/{item.uuid}").json()["collections"] == [look["id"]]
    assert api.send("DELETE", f"/collections/{look['id']}").status_code == 204
    assert api.get(f"/library/{item.uuid}").json()["collections"] == []


def test_a_zip_holds_the_items_named_or_those_found(api, creator):
    first, _ = (upload(creator, name, **stored(name.encode())) for name in ("mug.jpg", "jug.jpg"))

    def contents(**query):
        return sorted(downloaded(api.get("/library/zip", query))[0].values())

    assert contents(id=first.uuid) == contents(q="mug", user="designer") == [b"mug.jpg"]
    assert contents() == [b"jug.jpg", b"mug.jpg"]
    assert api.get("/library/zip", {"id": first.uuid, "q": "jug"}).status_code == 422


def test_an_image_is_converted(api, creator):
    item = upload(creator, content_type="image/png", **stored(picture()))
    sent = api.get(f"/files/{item.uuid}/converted", {"format": "jpeg"}).response
    assert (sent.media_type, Image.open(io.BytesIO(sent.body)).format) == ("image/jpeg", "JPEG")


def test_a_manager_empties_only_the_trash_that_they_saw(api, creator, manager, project, clock):
    early, late = upload(creator), upload(creator, file="uploads/b.jpg")
    api.post("/library/trash", {"ids": ids(early)})
    body = {"project": project.pk, "as_of": timezone.now().isoformat()}
    clock.shift(1)
    api.post("/library/trash", {"ids": ids(late)})

    assert api.post("/library/trash/empty", body).status_code == 403
    assert Api(manager).post("/library/trash/empty", body).json() == {"removed": 1, "kept": 0}
    assert listed(api, status="trashed") == [str(late.uuid)]
