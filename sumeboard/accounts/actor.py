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

    def __str__(self) -> str:
        return f"{self.user} (token “{self.token}”)" if self.token else str(self.user)

    @property
    def read_only(self) -> bool:
        return bool(self.token and self.token.read_only)

    @property
    def reaches_all_projects(self) -> bool:
        return not self.token or self.token.all_projects

    @property
    def is_administrator(self) -> bool:
        """May change what concerns the whole site."""
        return self.user.is_superuser and self.reaches_all_projects and not self.read_only

    @property
    def sees_all_money(self) -> bool:
        return (self.user.is_superuser or self.user.is_finance) and self.reaches_all_projects

    @property
    def keeps_books(self) -> bool:
        """May change who is billed, and at what markup."""
        return self.sees_all_money and not self.read_only

    def billable_projects(self) -> ProjectQuerySet:
        """Where this actor may generate."""
        projects = self.projects(Role.CREATOR).filter(archived_at=None)
        return projects.none() if self.user.is_finance else projects

    def money_projects(self) -> ProjectQuerySet:
        """Whose books this actor may read. For finance that is all, though their work stays out of sight."""
        projects = Project.objects.all() if self.user.is_finance else Actor(self.user).projects(Role.MANAGER)
        return projects.within_token_of(self)

    def oversees_anything(self) -> bool:
        return self.sees_all_money or self.money_projects().exists()

    def projects(self, role: Role = Role.VIEWER) -> ProjectQuerySet:
        return Project.objects.visible_to(self, role)

    def has(self, role: Role, project_id: int) -> bool:
        return self.projects(role).filter(pk=project_id).exists()

    def require(self, role: Role, project_id: int) -> None:
        if not self.has(role, project_id):
            raise Forbidden(f"Only a {role.label.lower()} of this project may do that.")

    def require_bookkeeper(self) -> None:
        if not self.keeps_books:
            raise Forbidden("Only an administrator or finance may do that.")
