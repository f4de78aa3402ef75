import uuid

import pytest

from jobs.models import Asset
from sumeboard.accounts.models import Membership, Project, Role
from sumeboard.library.actions import collections
from sumeboard.library.actions.trash import restore, trash
from sumeboard.library.actions.verdicts import set_verdict
from sumeboard.library.models import Collection
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound
from tests.library.items import found, ids, upload

ACTIONS = [
    lambda actor, chosen: set_verdict(actor, chosen, "picked"),
    lambda actor, chosen: collections.add_to_collection(actor, chosen, "Look A"),
    trash,
    restore,
]


def test_picks_rejects_and_clears(creator):
    first, second, third = (upload(creator) for _ in range(3))

    assert set_verdict(creator, ids(first, second, third, third), "picked") == 3
    set_verdict(creator, ids(second), "rejected")
    set_verdict(creator, ids(third), "")
    with pytest.raises(Invalid):
        set_verdict(creator, ids(first), "maybe")

    assert [asset.verdict for asset in Asset.objects.all()] == ["picked", "rejected", ""]


@pytest.mark.parametrize("action", ACTIONS)
def test_changes_all_of_a_selection_or_none(action, creator, member):
    mine = upload(creator)
    theirs = upload(member("outsider", project=Project.objects.create(name="Secret")))

    with pytest.raises(NotFound):
        action(creator, ids(mine, theirs))
    with pytest.raises(Forbidden):
        action(member("client", Role.VIEWER), ids(mine))
    with pytest.raises(Invalid):
        action(creator, [uuid.uuid4() for _ in range(501)])

    assert found(creator, "verdict=undecided") == [mine]
    assert not Collection.objects.exists()


def test_a_name_means_one_collection_in_each_project(creator):
    first, second = upload(creator), upload(creator)
    other = Project.objects.create(name="Other")
    Membership.objects.create(user=creator.user, project=other)
    elsewhere = upload(creator, project=other)

    [look] = collections.add_to_collection(creator, ids(first), "Look A")
    here, there = collections.add_to_collection(creator, ids(first, second, elsewhere), "  look   a ")

    assert here == look
    assert (list(here.assets.all()), list(there.assets.all())) == ([first, second], [elsewhere])


@pytest.mark.parametrize("name", ["", "  ", "a" * 101, "a\x00b", "\ud800"])
def test_refuses_a_bad_collection_name(creator, name):
    with pytest.raises(Invalid):
        collections.add_to_collection(creator, ids(upload(creator)), name)


def test_renaming_and_deleting_a_collection_leave_its_items(creator):
    item = upload(creator)
    [look] = collections.add_to_collection(creator, ids(item), "Look A")
    collections.add_to_collection(creator, ids(item), "Look B")

    with pytest.raises(Conflict):
        collections.rename_collection(creator, look.pk, "look b")
    collections.rename_collection(creator, look.pk, "Final")
    assert [each.name for each in item.collections.all()] == ["Final", "Look B"]

    collections.delete_collection(creator, look.pk)
    assert [each.name for each in item.collections.all()] == ["Look B"]
    assert found(creator) == [item]


def test_admin_deletes_a_collection(client, creator, administrator):
    [look] = collections.add_to_collection(creator, ids(upload(creator)), "Look A")
    client.force_login(administrator.user)

    assert "Look A" in client.get(f"/admin/library/collection/{look.pk}/change/").text
    page = client.post("/admin/library/collection/", {"action": "remove", "_selected_action": look.pk}, follow=True)

    assert "Deleted." in page.text
    assert not Collection.objects.exists()
