from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, Self

from django.db import models
from django.utils import timezone

from sumeboard.accounts.models.people import User
from sumeboard.accounts.models.projects import Project, one_line

if TYPE_CHECKING:
    from sumeboard.accounts.actor import Actor


class TokenQuerySet(models.QuerySet["Token"]):
    def visible_to(self, actor: Actor) -> Self:
        """A token sees no tokens, so that a limited one can neither make a wider one nor end another."""
        if actor.token:
            return self.none()
        return self.all() if actor.user.is_superuser else self.filter(user=actor.user)

    def working(self) -> Self:
        unexpired = models.Q(expires_at=None) | models.Q(expires_at__gt=timezone.now())
        return self.filter(unexpired, revoked_at=None, user__is_active=True)


class Token(models.Model):
    """An API credential. Only its digest is stored, so it can be shown just once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, validators=[one_line])
    digest = models.CharField(max_length=64, unique=True, editable=False)
    hint = models.CharField("starts with", max_length=12, editable=False)
    # A flag of its own, so that deleting a token's last project cannot widen it to all.
    all_projects = models.BooleanField(default=True)
    projects = models.ManyToManyField(Project, blank=True, related_name="tokens")
    read_only = models.BooleanField(default=False)
    expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secret is 256 random bits, so a fast hash is as safe as a slow one.
        return hashlib.sha256(secret.encode()).hexdigest()
