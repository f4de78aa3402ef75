"""SQLite is given no statistics, so it plans an empty table as it does one of 200,000 rows."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from jobs.models import Asset, Job
from jobs.models.narrowing import ids_around
from sumeboard.library.filters import Filters
from sumeboard.library.models import Comment
from sumeboard.library.tiles import Glance
from tests.library.items import upload

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by statistics.")


@pytest.mark.parametrize("everywhere", [False, True])
@pytest.mark.parametrize(
    ("chosen", "index"),
    [
        ({}, "asset_library"),
        ({"kind": "image", "since": "2020-01-01"}, "asset_library"),
        ({"kind": "video", "since": "2020-01-01"}, "asset_video"),
        ({"kind": "audio"}, "asset_audio"),
        ({"verdict": "undecided"}, "asset_library"),
        ({"verdict": "rejected"}, "asset_verdicts"),
        ({"person": "designer"}, "asset_by_person"),
        ({"model": "aurora-2"}, "asset_by_model"),
        ({"kind": "upload"}, "asset_uploaded"),
        ({"status": "trashed"}, "asset_trashed"),
    ],
)
def test_each_filter_of_the_library_has_its_index(creator, project, chosen, index, everywhere):
    upload(creator)
    assets = Filters({"project": "all" if everywhere else project.pk} | chosen).assets(creator)

    assert index in assets.values_list(*Glance._fields)[:60].explain()


@pytest.mark.parametrize(("model", "index"), [(Asset, "asset_dates"), (Job, "job_dates")])
def test_the_ids_around_some_days_are_found_by_seeking(db, model, index):
    with CaptureQueriesContext(connection) as queries:
        ids_around(model, date(2020, 1, 1), None)

    plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {queries[-1]['sql']}").fetchall()
    assert f"{index} (<expr>=? AND created_at>?)" in str(plan)


@pytest.mark.parametrize(
    ("chosen", "index"),
    [({}, "job_by_project"), ({"status": "completed"}, "job_by_status"), ({"model": "aurora-2"}, "job_by_model")],
)
def test_lists_of_jobs_have_their_indexes(creator, chosen, index):
    jobs = Job.objects.visible_to(creator).filter(**chosen).order_by("-pk")

    assert index in jobs.values("pk")[:50].explain()


def test_comments_are_found_without_going_through_files(creator):
    assert "asset_library" not in Comment.objects.visible_to(creator).order_by("-pk")[:100].explain()
