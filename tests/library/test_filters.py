from datetime import UTC, datetime
from itertools import combinations_with_replacement

import pytest
from django.utils import timezone

from jobs.models import Asset
from jobs.models.narrowing import IDS_PER_BLOCK
from sumeboard.accounts.models import Membership, Project
from sumeboard.library.actions.collections import add_to_collection
from sumeboard.web.problems import Invalid
from tests.library.items import found, ids, result, upload


def test_each_filter_narrows_and_they_combine(make_job, creator, manager):
    picture = result(make_job(), verdict="picked")
    clip = result(make_job(model="daydream-3"), content_type="video/mp4", file="", copy_due_at=timezone.now())
    result(clip.job, role=Asset.Role.POSTER)
    photo = upload(manager, verdict="rejected")
    trashed = upload(creator, trashed_at=timezone.now())
    upload(creator, trashed_at=timezone.now(), purged_at=timezone.now())
    [look] = add_to_collection(creator, ids(picture, photo), "Look A")
    expected = {
        "": [photo, clip, picture],
        "person=producer": [photo],
        "model=daydream-3": [clip],
        "kind=image": [photo, picture],
        "kind=video": [clip],
        "kind=audio": [],
        "kind=upload": [photo],
        "person=nobody": [],
        "status=stored": [photo, picture],
        "status=copying": [clip],
        "status=trashed": [trashed],
        "status=failed": [],
        "verdict=picked": [picture],
        "verdict=undecided": [clip],
        f"collection={look.pk}": [photo, picture],
        f"collection={look.pk}&q=boat&kind=image&person=designer": [picture],
    }

    assert {query: found(creator, query) for query in expected} == expected


def test_days_are_whole_and_in_the_sites_time_zone(creator, settings):
    settings.TIME_ZONE = "Asia/Seoul"
    late, early = (upload(creator, created_at=datetime(2026, 3, 1, hour, 30, tzinfo=UTC)) for hour in (14, 15))

    assert found(creator, "since=2026-03-01&until=2026-03-01") == [late]
    assert found(creator, "since=2026-03-02") == [early]


def test_a_day_that_ends_with_a_repeated_hour_has_both(creator, settings):
    settings.TIME_ZONE = "America/Santiago"
    first, again, next_day = (
        upload(creator, created_at=datetime(2026, 4, 5, hour, 30, tzinfo=UTC)) for hour in (2, 3, 4)
    )

    assert found(creator, "until=2026-04-04") == [again, first]
    assert found(creator, "since=2026-04-05") == [next_day]


def test_days_find_every_item_although_ids_do_not_follow_dates(creator):
    block = IDS_PER_BLOCK
    days = {1: 5, block - 1: 2, block: 3, 2 * block - 1: 4, 5 * block: 3, 7 * block - 1: 1, 7 * block: 6}
    for pk, day in days.items():
        upload(creator, pk=pk, created_at=datetime(2026, 3, day, 12, tzinfo=UTC))

    for since, until in combinations_with_replacement(range(1, 8), 2):
        items = found(creator, f"since=2026-03-0{since}&until=2026-03-0{until}")
        assert [item.pk for item in items] == [pk for pk in reversed(days) if since <= days[pk] <= until]


def test_shows_the_switchers_project_and_never_a_strangers(creator, member):
    here = upload(creator)
    second, secret = (Project.objects.create(name=name) for name in ("Second", "Secret"))
    Membership.objects.create(user=creator.user, project=second)
    there = upload(creator, project=second)
    outsider = member("outsider", project=secret)
    [theirs] = add_to_collection(outsider, ids(upload(outsider)), "Theirs")
    [ours] = add_to_collection(creator, ids(there), "Ours")

    assert found(creator) == [here]
    assert found(creator, "project=all&q=photo") == [there, here]
    assert found(creator, f"project={second.pk}") == found(creator, f"collection={ours.pk}") == [there]
    assert found(creator, f"project={secret.pk}") == found(creator, f"collection={theirs.pk}") == []


@pytest.mark.parametrize(
    "query",
    ["kind=gif", "until=9999-12-31", "since=soon", "q=%00", "q=" + "a" * 501, "project=" + "9" * 30, "collection=-1"],
)
def test_refuses_a_bad_filter_by_name(creator, query):
    with pytest.raises(Invalid) as refusal:
        found(creator, query)

    assert list(refusal.value.fields) == [query.partition("=")[0]]
