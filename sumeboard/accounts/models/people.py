from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from sumeboard.accounts.actor import Actor


class PeopleManager(UserManager["User"]):
    use_in_migrations = False

    def visible_to(self, actor: Actor) -> models.QuerySet[User]:
        """Whom the actor oversees: everyone, or the members of the projects that they manage."""
        if actor.is_administrator:
            return self.all()
        from sumeboard.accounts.models.projects import Role  # That module imports this one.

        return self.filter(pk__in=actor.projects(Role.MANAGER).values("memberships__user"))

    def with_address(self, address: str) -> models.QuerySet[User]:
        # Beyond ASCII, ignoring case would let a look-alike letter match someone else's address.
        matching = self.filter(email__iexact=address) if address.isascii() else self.filter(email=address)
        return matching.exclude(email="")


class User(AbstractUser):
    is_finance = models.BooleanField("finance", default=False, help_text="Sees all money, and cannot generate.")
    current_project = models.ForeignKey(
        "Project", models.SET_NULL, null=True, editable=False, related_name="+", help_text="The switcher's last choice."
    )
    deactivations = models.PositiveIntegerField(default=0, editable=False)

    objects: ClassVar[PeopleManager] = PeopleManager()

    class Meta:
        verbose_name = "user"
        constraints = [
            # Signing in ignores case.
            models.UniqueConstraint(
                Lower("username"), name="one_user_per_name", violation_error_message="That username is taken."
            )
        ]

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def get_session_auth_hash(self) -> str:
        """Changes with each deactivation, so that reactivating someone revives none of their old sign-ins."""
        state = f"{super().get_session_auth_hash()}|{self.deactivations}"
        return salted_hmac(__name__, state, algorithm="sha256").hexdigest()
