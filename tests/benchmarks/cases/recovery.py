"""What is only asked when something has happened first: a pause, a higher price, a restore, a finding, a webhook."""

import hmac
import json
import time
from dataclasses import dataclass
from functools import partial

from django.test import override_settings
from django.urls import reverse
from django.utils import timezone

from jobs import upstream
from jobs.models import Asset, Job, Workspace
from jobs.models.jobs import PRICE_ROSE
from jobs.wording import RESTORED
from sumeboard.spend.models import Finding, Reconciliation
from tests.benchmarks.case import get, post

SECRET = "benchmark"


@dataclass(frozen=True)
class Delivery:
    sume_job_id: str
    method, route, arrange = "POST", "sume-webhook", None

    def __str__(self):
        return f"{self.method} {self.route}"

    def send(self, client, role):
        now, body = int(time.time()), json.dumps({"event": "job.completed", "job_id": self.sume_job_id})
        signature = hmac.digest(SECRET.encode(), f"{now}.{body}".encode(), "sha256").hex()
        headers = {"x-sume-webhook-signature": f"sume-v1={signature}", "x-sume-webhook-timestamp": str(now)}
        with override_settings(SUME_WEBHOOK_SECRET=SECRET):
            return client.post(reverse(self.route), body, "application/json", headers=headers)


def cases(about):
    yield Delivery(about.user.jobs.at_sume().earliest("pk").sume_job_id)

    uncopy = partial(Asset.objects.filter(pk=about.asset.pk).update, file="", copy_due_at=timezone.now())
    yield from (post(route, about.asset.uuid).after(uncopy) for route in ("file-retry", "api:retry_file"))

    hold = partial(Job.objects.filter(pk=about.waiting.pk).update, status="held")
    rise = partial(hold, error_code=PRICE_ROSE, risen_micros=10**6, token=about.token)
    for case in (get("new-prices"), post("new-prices", agreed=10**9), post("api:accept_prices", max_usd="1000")):
        yield case.after(rise)

    if about.user.is_superuser:
        pause = partial(Workspace.row().update, paused_at=timezone.now(), pause_code="insufficient_balance")
        yield from (case.after(pause) for case in (get("resume"), post("resume"), post("api:resume_site")))

        unsettled = {"unsettled_since": timezone.now(), "due_at": timezone.now(), "sent_as": upstream.sume().identity}
        restore = partial(hold, error_code=RESTORED, **unsettled)
        decision = {"choice": "cancel", "accept_charge": True, "even_if_unknown": True}
        for case in (
            get("restored-jobs"),
            post("restored-jobs", **decision),
            post("api:decide_restored_jobs", **decision),
        ):
            yield case.after(restore)

        yield from findings(about)


def findings(about):
    day, job = about.long_ago.date(), about.job
    run = Reconciliation.objects.create(start=day, end=day, stage="done")
    found = partial(Finding.objects.create, reconciliation=run, made_at=about.long_ago, sume_micros=10**6)
    different = found(kind="different", job=job, sume_job_id=job.sume_job_id)
    foreign = found(kind="only-at-sume", sume_job_id="job_foreign", listed={"key": "theirs", "model": "aurora-2"})
    yield post("correct-findings", run.pk, finding=different.pk)
    yield post("import-findings", run.pk, finding=foreign.pk, project=about.project.pk)

    day = job.created_at.date()
    unread = Reconciliation.objects.create(start=day, end=day)
    yield post("continue-reconciliation", unread.pk, label="one day")
