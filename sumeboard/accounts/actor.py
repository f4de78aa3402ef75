from __future__ import annotations

from dataclasses import dataclass
from typing import Self

from django.http import HttpRequest

from sumeboard.accounts.models import Project, ProjectQuerySet, Role, Token, User
from sumeboard.web.problems import Forbidden


@dataclass(frozen=True)
class Actor:
    """Who is asking: the user, and the token whose limits apply. Every action takes one."""

    user: User
    token: Token | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        """The signed-in person."""
        if not isinstance(request.user, User):
            raise Forbidden("Sign in first.")
        return cls(request.user)

    def projects(self, role: Role = Role.VIEWER) -> ProjectQuerySet:
        return Project.objects.visible_to(self, role)

    def has(self, role: Role, project_id: int) -> bool:
        return self.projects(role).filter(pk=project_id).exists()

    def require(self, role: Role, project_id: int) -> None:
        if not self.has(role, project_id):
            raise Forbidden(f"Only a {role.label.lower()} of this project may do that.")
