"""Projects, and who has which role in them."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from sumeboard.accounts import audit
from sumeboard.accounts.actions.saving import changed_fields, validate
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, ProjectQuerySet, Role, User
from sumeboard.web.problems import Forbidden, Invalid, NotFound

DETAILS = ("name", "client", "reference")


def known_projects(actor: Actor) -> ProjectQuerySet:
    """Those whose work or whose books the actor may see."""
    return Project.objects.filter(Q(pk__in=actor.projects()) | Q(pk__in=actor.money_projects())).select_related(
        "client"
    )


def find_project(actor: Actor, project_id: int) -> Project:
    if not (project := known_projects(actor).filter(pk=project_id).first()):
        raise NotFound("There is no such project.")
    return project


def managed_project(actor: Actor, project_id: int) -> Project:
    project = find_project(actor, project_id)
    actor.require(Role.MANAGER, project.pk)
    return project


def editable_details(actor: Actor, project: Project) -> list[str]:
    """A project's managers name it. Who is billed for it is for those who keep the books."""
    manages = actor.has(Role.MANAGER, project.pk) if project.pk else actor.is_administrator
    allowed = {"name": manages, "client": actor.keeps_books, "reference": manages or actor.keeps_books}
    return [name for name in DETAILS if allowed[name]]


def require_may_create(actor: Actor) -> None:
    if not actor.is_administrator:
        raise Forbidden("Only an administrator may create a project.")


@transaction.atomic
def create_project(actor: Actor, project: Project) -> Project:
    """Stores an unsaved Project."""
    require_may_create(actor)
    validate(project)
    project.save()
    _audit(actor, project, f"Created project “{project}”.")
    return project


@transaction.atomic
def edit_project(actor: Actor, edited: Project) -> None:
    """Stores the name, client and reference that `edited` now has."""
    _lock(edited)
    stored = find_project(actor, edited.pk)
    changed = changed_fields(stored, edited, DETAILS)
    if not (editable := editable_details(actor, stored)):
        raise Forbidden("Only a manager of this project may do that.")
    if refused := [name for name in changed if name not in editable]:
        raise Forbidden(f"You may not change this project’s {refused[0]}. An administrator can.")
    validate(edited)
    edited.save(update_fields=changed)
    for name in changed:
        before, after = (f"“{value}”" if value else "none" for value in (getattr(stored, name), getattr(edited, name)))
        what = f"Changed the {name} of project “{edited}” from {before} to {after}."
        if name == "client":
            # Kept out of the project's history, where its managers would learn of former clients.
            audit.record(actor, audit.Topic.BOOKS, what)
        else:
            _audit(actor, edited, what)


@transaction.atomic
def set_archived(actor: Actor, project: Project, archived: bool) -> None:
    """An archived project takes no new jobs. Those under way finish, and its work and books stay readable."""
    _lock(project)
    stored = managed_project(actor, project.pk)
    if archived != bool(stored.archived_at):
        stored.archived_at = timezone.now() if archived else None
        stored.save(update_fields=["archived_at"])
        _audit(actor, stored, f"{'Archived' if archived else 'Restored'} project “{stored}”.")
    project.archived_at = stored.archived_at


def members(actor: Actor, project: Project) -> QuerySet[Membership]:
    seen = Membership.objects.visible_to(actor).filter(project=project)
    return seen.select_related("user").order_by("-role", "user__username")


def find_member(actor: Actor, project: Project, user_id: int) -> Membership:
    if not (member := next((each for each in members(actor, project) if each.user_id == user_id), None)):
        raise NotFound("That person is not in this project.")
    return member


def find_person(actor: Actor, project: Project, username: str) -> User:
    """Whom a manager means. It takes the exact username, so that managers need not see a list of everyone."""
    actor.require(Role.MANAGER, project.pk)
    people = User.objects.filter(Q(is_active=True) | Q(pk__in=project.memberships.values("user")))
    if not (username.isprintable() and (person := people.filter(username=username).first())):
        raise Invalid({"username": "Nobody active has that username. Someone new needs an invitation."})
    return person


def suggested_people(actor: Actor, project: Project) -> QuerySet[User]:
    """Those the actor already knows of who are not in this project yet."""
    people = User.objects.filter(is_active=True).exclude(memberships__project=project).order_by("username")
    colleagues = Membership.objects.visible_to(actor).values("user")
    return people if actor.is_administrator else people.filter(pk__in=colleagues)


@transaction.atomic
def set_member(actor: Actor, project: Project, user: User, role: Role | int) -> Membership:
    """Adds `user` to the project, or changes their role in it."""
    _lock(project)
    managed_project(actor, project.pk)
    role = Role(role)
    label = role.label.lower()
    membership, added = Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})
    if added:
        _audit(actor, project, f"Added {user} to “{project}” as a {label}.")
    elif membership.role != role:
        _audit(actor, project, f"Changed {user} from {Role(membership.role).label.lower()} to {label} in “{project}”.")
        membership.role = role
        membership.save(update_fields=["role"])
    return membership


@transaction.atomic
def remove_member(actor: Actor, project: Project, user: User) -> None:
    """Their work stays in the project."""
    _lock(project)
    managed_project(actor, project.pk)
    removed, _ = Membership.objects.filter(project=project, user=user).delete()
    if removed:
        _audit(actor, project, f"Removed {user} from “{project}”.")


def _lock(project: Project) -> None:
    """Changes to a project take turns, so each is checked against, and audited with, what was really there before."""
    Project.objects.select_for_update(no_key=True).filter(pk=project.pk).first()


def _audit(actor: Actor, project: Project, what: str) -> None:
    audit.record(actor, audit.Topic.PROJECTS, what, project_id=project.pk)
