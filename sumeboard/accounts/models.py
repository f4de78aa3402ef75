from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, Self

from django.contrib.auth.models import AbstractUser
from django.db import models

if TYPE_CHECKING:
    from sumeboard.accounts.actor import Actor


class User(AbstractUser):
    def __str__(self) -> str:
        return self.get_full_name() or self.username


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    VIEWER = 1
    CREATOR = 2
    MANAGER = 3


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, actor: Actor, role: Role = Role.VIEWER) -> Self:
        """The projects in which `actor` has at least `role`."""
        if actor.user.is_superuser:
            return self.all()
        return self.filter(pk__in=Membership.objects.filter(user=actor.user, role__gte=role).values("project"))


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.CREATOR)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Token(models.Model):
    """An API credential. Only its digest is stored, so it can be shown just once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField("starts with", max_length=12, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secret is 256 random bits, so a fast hash is as safe as a slow one.
        return hashlib.sha256(secret.encode()).hexdigest()
