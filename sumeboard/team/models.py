from __future__ import annotations

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from jobs import money
from jobs.models import Budget
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role, User

CAP_PERIODS = [(period.value, period.label) for period in (Budget.Period.MONTH, Budget.Period.TOTAL)]


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def visible_to(self, actor: Actor) -> Self:
        """For a manager, those that lead only into projects that they manage."""
        if actor.is_administrator:
            return self.all()
        others = Project.objects.exclude(pk__in=actor.projects(Role.MANAGER))
        return self.exclude(projects=None).exclude(projects__in=others)

    def pending(self) -> Self:
        return self.filter(accepted_by=None, revoked_at=None, expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link that makes one account. Only its digest is stored, so it can be shown just once."""

    LIFETIME = timedelta(days=7)

    name = models.CharField(max_length=150, help_text="Who it is for.")
    email = models.EmailField("e-mail address", blank=True)
    projects = models.ManyToManyField(Project, blank=True, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.CREATOR)
    cap_micros = models.PositiveBigIntegerField(null=True, blank=True)
    cap_period = models.CharField(max_length=5, choices=CAP_PERIODS, default=Budget.Period.MONTH)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    invited_by = models.ForeignKey(User, models.CASCADE, editable=False, related_name="+")
    expires_at = models.DateTimeField(editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)
    accepted_by = models.OneToOneField(User, models.CASCADE, null=True, editable=False, related_name="+")

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def cap(self) -> str:
        return "" if self.cap_micros is None else f"{money.as_text(self.cap_micros)} {self.get_cap_period_display()}"

    @property
    def state(self) -> str:
        if self.accepted_by_id:
            return "Accepted"
        if self.revoked_at:
            return "Revoked"
        return "Pending" if self.expires_at > timezone.now() else "Expired"
