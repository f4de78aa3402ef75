from __future__ import annotations

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from jobs.models.base import ProjectRows
from jobs.models.batches import Batch, Submission
from jobs.models.catalogue import CatalogueModel
from jobs.models.ledger import LedgerEntry
from jobs.models.narrowing import BLOCK
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role, Token, User

if TYPE_CHECKING:
    from jobs.models.assets import Asset

logger = logging.getLogger("jobs")


class Status(models.TextChoices):
    WAITING = "waiting"
    SUBMITTING = "submitting"
    QUEUED = "queued"
    PROCESSING = "processing"
    HELD = "held"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELED = "canceled"


AT_SUME = (Status.QUEUED, Status.PROCESSING)
UNFINISHED = (Status.WAITING, Status.SUBMITTING, Status.HELD, *AT_SUME)
TERMINAL = (Status.COMPLETED, Status.FAILED, Status.CANCELED)
MOVES: dict[str, tuple[Status, ...]] = {
    Status.WAITING: (Status.SUBMITTING, Status.HELD, *AT_SUME, *TERMINAL),
    Status.SUBMITTING: (*UNFINISHED, *TERMINAL),
    Status.HELD: (Status.WAITING, *AT_SUME, *TERMINAL),
    Status.QUEUED: (Status.PROCESSING, *TERMINAL),
    Status.PROCESSING: TERMINAL,
}
PRICE_ROSE = "price_rose"
IN_A_BATCH = Q(batch__isnull=False)
IN_THE_BOOKS = frozenset({"reserved_micros", "cost_micros"})


class IllegalMove(Exception):
    pass


class JobQuerySet(ProjectRows["Job"]):
    def unfinished(self) -> Self:
        return self.filter(status__in=UNFINISHED)

    def at_sume(self) -> Self:
        return self.filter(status__in=AT_SUME)

    def unsent(self) -> Self:
        """Jobs of which Sume certainly has nothing."""
        return self.filter(status__in=(Status.WAITING, Status.HELD), unsettled_since=None)

    def held_for_price(self) -> Self:
        return self.filter(status=Status.HELD, error_code=PRICE_ROSE)

    def controlled_by(self, actor: Actor) -> Self:
        """A creator's own jobs, and all in the projects that the actor manages."""
        own = Q(user=actor.user, project__in=actor.projects(Role.CREATOR))
        return self.filter(own | Q(project__in=actor.projects(Role.MANAGER)))

    def due(self) -> Self:
        """Jobs that are worth a read or a look-up now."""
        return self.filter(due_at__lte=timezone.now())

    def for_display(self, *, many: bool = False) -> Self:
        """With `many`, a few more queries spare each job its own copy of what they share."""
        shared = "model", "project", "user", "batch", "token"
        jobs = self.prefetch_related(*shared) if many else self.select_related(*shared).defer("model__row")
        return jobs.prefetch_related("assets")

    def touch(self, **changes: Any) -> int:
        """Update these jobs in a way that open pages should show."""
        return self.update(version=F("version") + 1, **changes)


class Job(models.Model):
    """One paid request. This row is the truth; a queue message only prompts a look at it."""

    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="jobs")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, blank=True, related_name="jobs", db_index=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="jobs", db_index=False)
    token = models.ForeignKey(Token, models.PROTECT, null=True, blank=True, related_name="jobs")
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=10, choices=[("image", "Image"), ("video", "Video")])
    input = models.JSONField()
    prompt = models.TextField(blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    error_code = models.CharField(max_length=100, blank=True)
    error_message = models.TextField(blank=True)
    delay_code = models.CharField(max_length=100, blank=True, help_text="Why the last call to Sume did not succeed.")
    is_slow = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1, help_text="Rises with each change that a page shows.")

    quote_micros = models.PositiveBigIntegerField(null=True, blank=True)
    price_key = models.CharField(max_length=64, blank=True, help_text="The same for jobs that must cost the same.")
    quoted_at = models.DateTimeField(null=True, blank=True)
    risen_micros = models.PositiveBigIntegerField(null=True, blank=True, help_text="A higher price, awaiting consent.")
    reserved_micros = models.PositiveBigIntegerField(default=0)
    cost_micros = models.PositiveBigIntegerField(null=True, blank=True)
    cost_is_estimate = models.BooleanField(default=False, help_text="Sume never confirmed this amount.")

    turn = models.PositiveBigIntegerField(default=0, help_text="Waiting jobs are sent in this order.")
    body = models.BinaryField(null=True, help_text="The exact bytes of every send.")
    key_counter = models.PositiveSmallIntegerField(default=1)
    key_is_spent = models.BooleanField(default=False)
    sends = models.PositiveIntegerField(default=0)
    sent_as = models.CharField(max_length=16, blank=True, help_text="Identifies the API key and host of the send.")
    send_after = models.DateTimeField(null=True, blank=True)
    send_over_at = models.DateTimeField(null=True, blank=True, help_text="When the last send ended, or must have.")
    unsettled_since = models.DateTimeField(null=True, blank=True, help_text="The first send with no known outcome.")
    may_resend = models.BooleanField(default=False, help_text="A look-up after the last send found nothing.")
    cancel_requested_at = models.DateTimeField(null=True, blank=True)

    sume_job_id = models.CharField("Sume job id", max_length=200, null=True, blank=True, unique=True)
    poll_hint = models.FloatField(null=True, blank=True)
    failed_reads = models.PositiveIntegerField(default=0)
    outputs_known = models.BooleanField(default=False)
    due_at = models.DateTimeField(null=True, blank=True, help_text="The next read or look-up.")
    asked_at = models.DateTimeField(null=True, blank=True, help_text="The last Check status.")
    checked_at = models.DateTimeField(null=True, blank=True)

    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    accepted_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["status", "turn"], name="job_turns"),
            models.Index(fields=["status", "batch", "turn"], name="job_turns_by_batch"),
            models.Index(fields=["due_at"], name="job_due", condition=Q(due_at__isnull=False)),
            models.Index(fields=["project", "submission"], name="job_board", condition=Q(batch=None)),
            models.Index(fields=["project", "user", "submission"], name="job_own_board", condition=Q(batch=None)),
            models.Index(fields=["submission"], name="job_unbatched", condition=Q(batch=None)),
            # Lists go by id. What follows it here lets them filter and count without reading rows.
            models.Index(fields=["project", "id", "kind", "created_at"], name="job_by_project"),
            models.Index(fields=["status", "id", "project"], name="job_by_status"),
            models.Index(fields=["user", "project", "id"], name="job_by_person"),
            models.Index(fields=["model", "project", "id"], name="job_by_model"),
            models.Index(fields=["batch", "project", "id", "status"], name="job_by_batch", condition=IN_A_BATCH),
            models.Index(
                fields=["batch", "status", "cost_micros", "reserved_micros"], name="job_progress", condition=IN_A_BATCH
            ),
            models.Index(BLOCK, "created_at", name="job_dates"),
            models.Index(fields=["id"], name="job_unconfirmed", condition=Q(cost_is_estimate=True)),
        ]
        constraints = [
            models.CheckConstraint(
                name="ended_when_terminal",
                condition=Q(status__in=TERMINAL, ended_at__isnull=False) | Q(status__in=UNFINISHED, ended_at=None),
            ),
            models.CheckConstraint(name="cost_only_at_the_end", condition=Q(cost_micros=None) | Q(status__in=TERMINAL)),
            models.CheckConstraint(
                name="sume_id_when_sume_has_it",
                condition=Q(status__in=(*AT_SUME, *TERMINAL), sume_job_id__isnull=False)
                | (Q(sume_job_id=None) & ~Q(status__in=(*AT_SUME, Status.COMPLETED))),
            ),
            models.CheckConstraint(
                name="body_stored_before_sending",
                condition=~Q(status=Status.SUBMITTING) | Q(body__isnull=False, unsettled_since__isnull=False),
            ),
            models.CheckConstraint(
                name="unsettled_only_while_submitting_or_held",
                condition=Q(unsettled_since=None) | Q(status__in=(Status.SUBMITTING, Status.HELD)),
            ),
            models.CheckConstraint(
                name="paid_work_is_never_forgotten",
                condition=Q(due_at__isnull=False)
                | Q(cost_micros__isnull=False)
                | Q(status__in=(Status.WAITING, Status.HELD), unsettled_since=None),
            ),
            models.CheckConstraint(
                name="trouble_has_a_reason", condition=~Q(status__in=(Status.HELD, Status.FAILED), error_code="")
            ),
        ]

    def __str__(self) -> str:
        return str(self.uuid)

    @property
    def idempotency_key(self) -> str:
        return f"{self.uuid}:{self.key_counter}"

    @property
    def terminal(self) -> bool:
        return self.status in TERMINAL

    @property
    def unsettled(self) -> bool:
        """A send has no known outcome, so a paid job may exist."""
        return self.unsettled_since is not None

    @property
    def abandoned(self) -> bool:
        """It was given up while unsettled, and Sume has still not shown whether it had it."""
        return self.cost_is_estimate and not self.sume_job_id

    @property
    def canceling(self) -> bool:
        return self.cancel_requested_at is not None and not self.terminal

    @property
    def needs_consent(self) -> bool:
        """Only a manager who accepts a possible charge may abandon or resend it."""
        return self.status == Status.HELD and self.unsettled

    @property
    def price_rose(self) -> bool:
        return self.status == Status.HELD and self.error_code == PRICE_ROSE

    @property
    def outputs(self) -> list[Asset]:
        return [asset for asset in self.assets.all() if asset.role == asset.Role.OUTPUT]

    @property
    def outputs_asked(self) -> int:
        return int(self.input.get("num_images", 1))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Reload this job, and keep others from changing it until the block ends. Never call Sume inside."""
        with transaction.atomic():
            self.refresh_from_db(from_queryset=Job.objects.select_for_update())
            yield

    def move(self, status: Status, note: str, *, by: User | None = None, **changes: Any) -> None:
        """The only way that a status changes: one conditional UPDATE and an event. Call it inside `locked()`."""
        if status not in MOVES.get(self.status, ()):
            raise IllegalMove(f"Job {self} cannot go from {self.status} to {status}.")
        if status in TERMINAL:
            changes |= {"ended_at": timezone.now(), "unsettled_since": None, "may_resend": False}
        blank = {"error_code": "", "error_message": "", "delay_code": ""}
        self.change(status=status, **(blank | changes))
        self.note(note, by=by)
        self.log_status()

    def log_status(self) -> None:
        """One line for each transition. The code is Sume's, and anything but a name might quote the prompt."""
        code = self.error_code if self.error_code.isidentifier() else "-"
        transaction.on_commit(partial(logger.info, "job=%s status=%s code=%s", self.uuid, self.status, code))

    def change(self, **changes: Any) -> None:
        self.change_quietly(version=self.version + 1, **changes)

    def change_quietly(self, **changes: Any) -> None:
        """For bookkeeping that no page shows."""
        if not Job.objects.filter(pk=self.pk, status=self.status, version=self.version).update(**changes):
            raise IllegalMove(f"Job {self} was changed by someone else.")
        moves_money = any(changes[name] != getattr(self, name) for name in IN_THE_BOOKS & changes.keys())
        for name, value in changes.items():
            setattr(self, name, value)
        if moves_money:
            LedgerEntry.objects.post([self])

    def note(self, message: str, *, by: User | None = None) -> None:
        self.events.create(status=self.status, message=message, user=by)

    def book(self, micros: int, *, estimate: bool = False) -> None:
        """Record what this ended job cost, in place of its reservation."""
        self.change(cost_micros=micros, cost_is_estimate=estimate)

    def end_unaccepted(self, status: Status, note: str, *, by: User | None = None, **changes: Any) -> None:
        """End a job that Sume never took, which therefore costs nothing."""
        self.move(status, note, by=by, cost_micros=0, due_at=None, **changes)


class JobEvent(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status)
    message = models.TextField()
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        verbose_name = "event"

    def __str__(self) -> str:
        return self.message
