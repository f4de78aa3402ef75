from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn, Self

from django.db import models
from django.utils import timezone

from sumeboard.accounts.models.people import User
from sumeboard.accounts.models.projects import Project
from sumeboard.web.problems import Forbidden

if TYPE_CHECKING:
    from sumeboard.accounts.actor import Actor

PERMANENT = "An audit entry is never changed or deleted."


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.all() if actor.sees_all_money else self.filter(project__in=actor.money_projects())

    def update(self, **changes: Any) -> NoReturn:
        raise Forbidden(PERMANENT)

    def delete(self) -> NoReturn:
        raise Forbidden(PERMANENT)


class AuditEntry(models.Model):
    """Who changed what, and when. It is in words, so that it outlives whatever it mentions."""

    class Topic(models.TextChoices):
        PEOPLE = "people"
        PROJECTS = "projects"
        TOKENS = "tokens"
        BUDGETS = "budgets"
        PAUSES = "pauses"
        BOOKS = "books"
        CONSENTS = "consents"
        REVIEWS = "reviews"

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    who = models.TextField()
    topic = models.CharField(max_length=20, choices=Topic)
    what = models.TextField()
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+", db_index=False)

    objects = AuditQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "audit log"
        indexes = [
            models.Index(fields=["topic", "id"], name="audit_by_topic"),
            models.Index(fields=["project", "id"], name="audit_by_project"),
        ]

    def __str__(self) -> str:
        return self.what

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pk is not None:
            raise Forbidden(PERMANENT)
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Forbidden(PERMANENT)
