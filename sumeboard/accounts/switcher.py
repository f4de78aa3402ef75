"""Which project a person's pages show."""

from django.db.models import Case, When

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.web.problems import NotFound


def current_project(actor: Actor) -> Project | None:
    """The one last chosen, or else the first that this person can see, preferring one that is not archived."""
    rank = Case(When(pk=actor.user.current_project_id or 0, then=0), When(archived_at=None, then=1), default=2)
    return actor.projects().order_by(rank, "name").first()


def switch_project(actor: Actor, project_id: int) -> None:
    if not (project := actor.projects().filter(pk=project_id).first()):
        raise NotFound("There is no such project.")
    actor.user.current_project = project
    actor.user.save(update_fields=["current_project"])
