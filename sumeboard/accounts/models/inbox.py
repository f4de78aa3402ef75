from __future__ import annotations

from typing import TYPE_CHECKING, Self

from django.db import models
from django.utils import timezone

from sumeboard.accounts.models.people import User
from sumeboard.accounts.models.projects import Project

if TYPE_CHECKING:
    from sumeboard.accounts.actor import Actor


class NoticeQuerySet(models.QuerySet["Notice"]):
    def visible_to(self, actor: Actor) -> Self:
        """Someone who leaves a project stops seeing what they were told of it."""
        return self.filter(models.Q(project=None) | models.Q(project__in=actor.projects()), user=actor.user)

    def unread(self) -> Self:
        return self.filter(read_at=None)


class Notice(models.Model):
    """Something in a person's inbox."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=200, help_text="Nobody is told the same thing twice.")
    title = models.TextField()
    body = models.TextField(blank=True)
    path = models.TextField(help_text="The page on which to act.")
    created_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True)
    email_due_at = models.DateTimeField(null=True, help_text="When to try to e-mail it. Empty once that is settled.")

    objects = NoticeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="told_once")]
        indexes = [
            models.Index(fields=["user", "read_at"], name="notice_unread"),
            models.Index(fields=["user", "id"], name="notice_by_user"),
            models.Index(fields=["email_due_at"], name="notice_email_due"),
        ]

    def __str__(self) -> str:
        return self.title
