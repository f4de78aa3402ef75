from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING, Self

from django.core.validators import MinValueValidator, RegexValidator
from django.db import models

from sumeboard.accounts.models.people import User

if TYPE_CHECKING:
    from sumeboard.accounts.actor import Actor

one_line = RegexValidator(r"[\x00-\x1f\x7f]", "Use one line of ordinary text.", inverse_match=True)


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    VIEWER = 1
    CREATOR = 2
    MANAGER = 3


class ClientQuerySet(models.QuerySet["Client"]):
    def visible_to(self, actor: Actor) -> Self:
        return self.all() if actor.sees_all_money else self.filter(pk__in=actor.money_projects().values("client"))


class Client(models.Model):
    name = models.CharField(max_length=100, unique=True, validators=[one_line])
    markup_percent = models.DecimalField(
        "markup (%)",
        max_digits=6,
        decimal_places=2,
        default=Decimal(0),
        validators=[MinValueValidator(0)],
        help_text="Added to cost on this client's statements. Their copy never shows it.",
    )

    objects = ClientQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, actor: Actor, role: Role = Role.VIEWER) -> Self:
        """The projects in which `actor` has at least `role`."""
        if actor.read_only and role > Role.VIEWER:
            return self.none()
        projects = self.within_token_of(actor)
        if actor.user.is_superuser:
            return projects
        return projects.filter(pk__in=Membership.objects.filter(user=actor.user, role__gte=role).values("project"))

    def within_token_of(self, actor: Actor) -> Self:
        return self.all() if actor.reaches_all_projects else self.filter(tokens=actor.token)


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True, validators=[one_line])
    client = models.ForeignKey(Client, models.PROTECT, null=True, blank=True, related_name="projects")
    reference = models.CharField(
        max_length=100, blank=True, validators=[one_line], help_text="Such as a PO number. Statements show it."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    archived_at = models.DateTimeField(null=True, editable=False)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def managers(self) -> models.QuerySet[User]:
        """Its managers and the administrators."""
        managing = self.memberships.filter(role=Role.MANAGER).values("user")
        return User.objects.filter(models.Q(pk__in=managing) | models.Q(is_superuser=True), is_active=True)


class MembershipQuerySet(models.QuerySet["Membership"]):
    def visible_to(self, actor: Actor) -> Self:
        """Managers and finance see who is in a project. Other members see only their own role."""
        own = models.Q(user=actor.user, project__in=actor.projects())
        return self.filter(own | models.Q(project__in=actor.money_projects()))


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.CREATOR)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"
