from datetime import UTC, datetime

import pytest
from django.db import IntegrityError, transaction

from jobs.models import Asset, Job, Workspace

AT = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("constraint", "columns"),
    [
        ("ended_when_terminal", {"ended_at": AT}),
        ("ended_when_terminal", {"status": "canceled", "cost_micros": 0}),
        ("ended_when_terminal", {"status": "migrating", "due_at": AT}),
        ("cost_only_at_the_end", {"cost_micros": 1}),
        ("sume_id_when_sume_has_it", {"status": "queued", "due_at": AT}),
        ("sume_id_when_sume_has_it", {"sume_job_id": "job_1"}),
        ("body_stored_before_sending", {"status": "submitting", "unsettled_since": AT, "due_at": AT}),
        ("unsettled_only_while_submitting_or_held", {"unsettled_since": AT, "due_at": AT}),
        ("paid_work_is_never_forgotten", {"status": "processing", "sume_job_id": "job_1"}),
        ("paid_work_is_never_forgotten", {"status": "held", "error_code": "x", "unsettled_since": AT}),
        ("trouble_has_a_reason", {"status": "held"}),
    ],
)
def test_an_impossible_job_cannot_be_saved(make_job, constraint, columns):
    make_job()
    with pytest.raises(IntegrityError, match=constraint), transaction.atomic():
        Job.objects.update(**columns)


def test_two_jobs_cannot_claim_one_at_sume(make_job):
    make_job(), make_job()
    with pytest.raises(IntegrityError, match="sume_job_id"), transaction.atomic():
        Job.objects.update(status="queued", due_at=AT, sume_job_id="job_1")


def test_a_file_is_either_copied_or_due(make_job):
    job = make_job()
    with pytest.raises(IntegrityError, match="copied_or_due"), transaction.atomic():
        Asset.objects.create(job=job, project=job.project, user=job.user)


def test_there_is_one_workspace(db):
    with pytest.raises(IntegrityError, match="one_workspace"), transaction.atomic():
        Workspace.objects.create(pk=2)
