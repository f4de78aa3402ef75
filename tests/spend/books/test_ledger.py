import uuid
from collections import Counter
from contextlib import suppress
from unittest import mock

import httpx
import pytest
from django.db import transaction
from django.db.models import ProtectedError, Sum
from django.urls import reverse
from django.utils import timezone
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from jobs import upstream
from jobs.actions.cancel import cancel
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.models import Job, LedgerEntry
from jobs.models.ledger import AppendOnly
from sumeboard.library.actions.trash import empty_trash, trash
from sumeboard.sandbox import Sandbox
from sumeboard.spend.actions.moves import move_jobs
from sumeboard.web.problems import Conflict
from tests.engine import Engine

ANY = st.integers(0, 5)
PROMPTS = st.sampled_from(["a boat", "a barge", "#fail"])
FAULTS = st.sampled_from([("drop", True), ("drop", False), ("queue_full", False), ("invalid_request", False)])
STEPS = st.one_of(
    st.tuples(st.just("create"), PROMPTS),
    st.tuples(st.just("fault"), FAULTS),
    st.tuples(st.just("work"), st.sampled_from([0.5, 3, 70])),
    st.tuples(st.just("cancel"), ANY),
    st.tuples(st.just("move"), ANY),
)


def test_the_ledger_equals_sumes_charges(catalogue, clock, manager, project, other):
    def play(sandbox, steps):
        engine, jobs = Engine(clock), []
        for name, value in steps:
            match name:
                case "create":
                    order = Order("aurora-2", {"prompt": value})
                    jobs += create_jobs(manager, [order], key=uuid.uuid4().hex, project_id=project.pk).jobs
                case "fault":
                    sandbox.inject("submit", value[0], after=value[1])
                case "work":
                    engine.run(2 * value, every=value)
                case "cancel":
                    with suppress(Conflict):
                        cancel(manager, jobs[value % len(jobs)].uuid)
                case "move":
                    job = jobs[value % len(jobs)]
                    job.project = other if job.project == project else project
                    move_jobs(manager, [job.uuid], job.project_id, "Wrong project")
        sandbox.clear_faults()
        for _ in range(60):
            if not Job.objects.filter(cost_micros=None).exists():
                break
            engine.run(20, every=20)
        return {str(job.uuid): job for job in jobs}

    @seed(1)
    @settings(max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(STEPS, min_size=5, max_size=14))
    def check(steps):
        sandbox = Sandbox()
        sandbox.switches.update({"small_media": True, "render_seconds": 2, "running_limit": 1})
        http = httpx.Client(transport=sandbox.transport())
        with http, mock.patch.object(upstream, "http", return_value=http), transaction.atomic():
            jobs, charged = play(sandbox, [("create", "a boat"), *steps]), Counter()
            for charge in sandbox.charges():
                job = jobs[charge.key.partition(":")[0]]
                charged[job.pk, job.project_id] += charge.captured_cents * 10_000
            booked = LedgerEntry.objects.values_list("job", "project").annotate(total=Sum("micros"))
            assert Counter({(job, place): total for job, place, total in booked.spending()}) == charged
            assert not booked.reserving().exclude(total=0)
            transaction.set_rollback(True)

    check()


def books():
    return list(LedgerEntry.objects.order_by("pk").values())


def test_nothing_edits_or_deletes_an_entry(client, paid_job, administrator):
    job = paid_job()
    before, entry = books(), job.entries.first()
    for change in (entry.save, entry.delete, job.entries.update, job.entries.all().delete):
        with pytest.raises(AppendOnly):
            change()
    client.force_login(administrator.user)
    for name, args in [("add", []), ("change", [entry.pk]), ("delete", [entry.pk])]:
        assert client.post(reverse(f"admin:jobs_ledgerentry_{name}", args=args), {"post": "yes"}).status_code == 403
    wholesale = {"action": "delete_selected", "_selected_action": entry.pk, "post": "yes"}
    client.post(reverse("admin:jobs_ledgerentry_changelist"), wholesale)
    assert books() == before


def test_deleting_a_file_project_or_person_changes_no_total(client, paid_job, administrator):
    job = paid_job()
    before = books()
    client.force_login(administrator.user)
    for row in (job, job.project, job.user, job.model):
        with pytest.raises(ProtectedError):
            row.delete()
        client.post(reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_delete", args=[row.pk]), {"post": "y"})
    trash(administrator, [job.outputs[0].uuid])
    empty_trash(administrator, job.project_id, as_of=timezone.now())
    assert job.assets.get().purged_at
    assert books() == before != []
