"""Working papers: comparing a period again replaces them. What they lead to is kept in the ledger and the audit log."""

from typing import Self

from django.db import models
from django.utils import timezone

from jobs.models import Job
from jobs.sume import RemoteJob
from sumeboard.accounts.actor import Actor
from sumeboard.spend.periods import Period


class ReconciliationQuerySet(models.QuerySet["Reconciliation"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.all() if actor.sees_all_money else self.none()


class Reconciliation(models.Model):
    """One pass through Sume's job list, which may take many requests."""

    class Stage(models.TextChoices):
        LISTING = "listing"
        FINISHING = "finishing"  # The list is read, and our jobs that it lacked are being noted.
        DONE = "done"

    start = models.DateField()
    end = models.DateField()
    began_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.LISTING)
    cursor = models.TextField(blank=True)
    jobs_read = models.PositiveIntegerField(default=0)
    trouble = models.TextField(blank=True, help_text="Why the list could not be read further.")

    objects = ReconciliationQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.period)

    @property
    def period(self) -> Period:
        return Period(self.start, self.end)

    @property
    def is_done(self) -> bool:
        return self.stage == self.Stage.DONE


class Finding(models.Model):
    class Kind(models.TextChoices):
        DIFFERENT = "different", "Different amount"
        ONLY_AT_SUME = "only-at-sume", "Only at Sume"
        ONLY_HERE = "only-here", "Only here"
        OPEN = "open", "Not final yet"
        MATCHED = "matched", "Matched"

    reconciliation = models.ForeignKey(Reconciliation, models.CASCADE, related_name="findings", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="findings", db_index=False)
    made_at = models.DateTimeField(null=True)
    our_micros = models.BigIntegerField(null=True)
    sume_job_id = models.CharField(max_length=200, null=True)  # noqa: DJ001
    sume_micros = models.BigIntegerField(null=True, help_text="Empty until Sume's amount is final.")
    listed = models.JSONField(default=dict, help_text="What an import needs of a job that only Sume has.")
    remark = models.TextField(blank=True)
    outcome = models.TextField(blank=True, help_text="What was done about it.")

    class Meta:
        indexes = [
            models.Index(fields=["reconciliation", "kind", "id"], name="finding_by_kind"),
            models.Index(fields=["job", "reconciliation"], name="finding_by_job"),
        ]
        constraints = [models.UniqueConstraint(fields=["reconciliation", "sume_job_id"], name="each_sume_job_once")]

    def __str__(self) -> str:
        return self.sume_job_id or str(self.job)

    def remember(self, remote: RemoteJob) -> None:
        self.listed = {name: getattr(remote, name) for name in ("key", "model", "type", "input", "held_micros")}

    @property
    def remote(self) -> RemoteJob:
        """With no state, so that whoever adopts it reads the job itself."""
        return RemoteJob(
            str(self.sume_job_id), created_at=self.made_at, captured_micros=self.sume_micros, **self.listed
        )
