from typing import Self, TypeVar

from django.db import models

from sumeboard.accounts.actor import Actor

M = TypeVar("M", bound=models.Model)


class ProjectRows(models.QuerySet[M]):
    """Rows that belong to a project, and that only its members may see."""

    def visible_to(self, actor: Actor) -> Self:
        return self.filter(project__in=actor.projects())
