"""SQLite is given no statistics, so it plans an empty table as it does one of 200,000 rows."""

import re

import pytest
from django.db import connection

from jobs.models import Job
from sumeboard.library.filters import Filters
from sumeboard.library.models import Comment
from sumeboard.library.tiles import Glance

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by statistics.")


@pytest.mark.parametrize("everywhere", [False, True])
@pytest.mark.parametrize(
    ("chosen", "index"),
    [
        ({}, "asset_library"),
        ({"kind": "video", "until": "2020-01-01"}, "asset_library"),
        ({"verdict": "undecided"}, "asset_library"),
        ({"verdict": "rejected"}, "asset_verdicts"),
        ({"person": "designer"}, "asset_by_person|asset_library"),
        ({"model": "aurora-2"}, "asset_by_model"),
        ({"kind": "upload"}, "asset_uploaded"),
        ({"status": "trashed"}, "asset_trashed"),
    ],
)
def test_each_filter_of_the_library_has_its_index(creator, project, chosen, index, everywhere):
    assets = Filters({"project": "all" if everywhere else project.pk} | chosen).assets(creator)

    assert re.search(index, assets.values_list(*Glance._fields)[:60].explain())


@pytest.mark.parametrize(
    ("chosen", "index"),
    [({}, "job_by_project"), ({"status": "completed"}, "job_by_status"), ({"model": "aurora-2"}, "job_by_model")],
)
def test_lists_of_jobs_have_their_indexes(creator, chosen, index):
    jobs = Job.objects.visible_to(creator).filter(**chosen).order_by("-pk")

    assert index in jobs.values("pk")[:50].explain()


def test_comments_are_found_without_going_through_files(creator):
    assert "asset_library" not in Comment.objects.visible_to(creator).order_by("-pk")[:100].explain()
