from jobs.models import Reference
from sumeboard.accounts.models import Project
from tests.api.conftest import Api
from tests.library.items import result, upload


def test_a_comment_is_added_once_listed_and_deleted(api, creator):
    path = f"/files/{upload(creator).uuid}/comments"
    added, again = api.post(path, {"text": "Warmer"}), api.post(path, {"text": "Warmer"})
    assert (added.status_code, added.json()["user"], again.json()) == (201, "designer", added.json())
    assert api.get(path).json()["items"] == [added.json()]
    assert list(api.post(path, {"text": " "}).json()["error"]["fields"]) == ["text"]
    assert api.client.delete(f"/api/v1/comments/{added.json()['id']}").status_code == 204
    assert api.get(path).json()["items"] == []
    assert api.client.delete(f"/api/v1/comments/{2**70}").status_code == 404


def test_lineage_is_paged_both_ways_for_members_only(api, creator, member, make_job):
    photo = upload(creator)
    edit = result(make_job())
    Reference.objects.create(job=edit.job, asset=photo)
    retouched = upload(creator, version_of=photo)

    def listed(page):
        return [(each["file"]["id"], each["relation"]) for each in page["items"]]

    first = api.get(f"/files/{photo.uuid}/derivatives", {"limit": 1}).json()
    second = api.get(f"/files/{photo.uuid}/derivatives", {"cursor": first["next_cursor"]}).json()
    assert listed(first) + listed(second) == [(str(retouched.uuid), "version"), (str(edit.uuid), "reference")]
    assert listed(api.get(f"/files/{retouched.uuid}/sources").json()) == [(str(photo.uuid), "version")]

    outsider = Api(member("outsider", project=Project.objects.create(name="Autumn")))
    for part in ("sources", "derivatives", "comments"):
        assert outsider.get(f"/files/{photo.uuid}/{part}").status_code == 404
