from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project


def current_project(actor: Actor) -> Project | None:
    """The project that pages show: the one last chosen, or else the first that this person can see."""
    projects = actor.projects()
    return (
        projects.filter(pk=actor.user.current_project_id or 0).first()
        or projects.filter(archived_at=None).first()
        or projects.first()
    )
