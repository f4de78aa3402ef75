from uuid import UUID

from jobs.models import Job
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.web.problems import Forbidden, Invalid, NotFound


def find_job(actor: Actor, job_id: UUID) -> Job:
    if job := Job.objects.visible_to(actor).for_display().filter(uuid=job_id).first():
        return job
    raise NotFound("There is no such job.")


def role_to_control(actor: Actor, job: Job) -> Role:
    """Creators cancel their own jobs. Anyone else's, or one that may have been charged unseen, takes a manager."""
    return Role.CREATOR if job.user_id == actor.user.pk and not job.needs_consent else Role.MANAGER


def project_to_bill(actor: Actor, project_id: int | None) -> Project:
    """The project named, which may be left out by someone who can generate in exactly one."""
    allowed = actor.billable_projects()
    if project_id is None:
        candidates = list(allowed[:2])
        if len(candidates) > 1:
            raise Invalid({"project": "Say which project to bill."})
        if not candidates:
            raise Forbidden("You may not generate in any project. Ask a manager to add you as a creator.")
        return candidates[0]
    if project := allowed.filter(pk=project_id).first():
        return project
    if seen := actor.projects().filter(pk=project_id).first():
        if seen.archived_at:
            raise Forbidden(f"“{seen}” is archived, so nothing more can be generated in it.")
        raise Forbidden("You may view this project, but not generate in it.")
    raise Invalid({"project": "There is no such project."})
