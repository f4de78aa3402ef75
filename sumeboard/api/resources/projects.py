from typing import Literal

from django.db import transaction
from ninja import Router, Status
from pydantic import BaseModel, ConfigDict, Field

from sumeboard.accounts.actions import projects
from sumeboard.accounts.actions.clients import client_named
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS

router = Router(tags=["Projects"])

RoleName = Literal["viewer", "creator", "manager"]
ROLE_NAMES: dict[int, RoleName] = {Role.VIEWER: "viewer", Role.CREATOR: "creator", Role.MANAGER: "manager"}


class ProjectOut(BaseModel):
    model_config = ConfigDict(title="Project")

    id: int
    name: str
    client: str | None
    reference: str
    role: RoleName | None = Field(description="Your role. An administrator manages all; finance may have none.")
    archived: bool
    can_generate: bool


class Projects(BaseModel):
    items: list[ProjectOut]


class NewProject(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(max_length=100)
    client: str | None = Field(None, max_length=100, pattern=r"^[^\x00]*$", description="An existing client's name.")
    reference: str = Field("", max_length=100)


class ProjectChanges(NewProject):
    """What is left out stays as it is."""

    name: str = Field("", max_length=100)
    archived: bool = False


class Member(BaseModel):
    username: str
    name: str
    role: RoleName


class Members(BaseModel):
    items: list[Member]


class MemberRole(BaseModel):
    model_config = ConfigDict(extra="forbid")

    role: RoleName


A_PROJECT = {200: ProjectOut, **REFUSALS}
MEMBERS = {200: Members, **REFUSALS}


@router.get("/projects", response={200: Projects, **REFUSALS}, summary="List your projects")
def list_projects(request: ApiRequest) -> Projects:
    return Projects(items=_present(request.auth, *projects.known_projects(request.auth)))


@router.post("/projects", response={201: ProjectOut, **REFUSALS}, summary="Create a project")
def create_project(request: ApiRequest, body: NewProject) -> Status[ProjectOut]:
    """For administrators."""
    project = projects.create_project(request.auth, _filled(request.auth, Project(), body))
    return Status(201, _present(request.auth, project)[0])


@router.get("/projects/{int:id}", response=A_PROJECT, summary="Read a project")
def read_project(request: ApiRequest, id: int) -> ProjectOut:
    return _present(request.auth, projects.find_project(request.auth, id))[0]


@router.patch("/projects/{int:id}", response=A_PROJECT, summary="Edit, archive or restore a project")
def edit_project(request: ApiRequest, id: int, body: ProjectChanges) -> ProjectOut:
    """For its managers. Only an administrator or finance may change `client`."""
    with transaction.atomic():
        project = _filled(request.auth, projects.find_project(request.auth, id), body)
        projects.edit_project(request.auth, project)
        if "archived" in body.model_fields_set:
            projects.set_archived(request.auth, project, body.archived)
    return _present(request.auth, project)[0]


@router.get("/projects/{int:id}/members", response=MEMBERS, summary="List a project's members")
def list_members(request: ApiRequest, id: int) -> Members:
    """Managers and finance get everyone. Other members get only themselves."""
    return _members(request.auth, projects.find_project(request.auth, id))


@router.put("/projects/{int:id}/members/{username}", response=MEMBERS, summary="Add a member, or change their role")
def set_member(request: ApiRequest, id: int, username: str, body: MemberRole) -> Members:
    project = projects.find_project(request.auth, id)
    person = projects.find_person(request.auth, project, username)
    projects.set_member(request.auth, project, person, Role[body.role.upper()])
    return _members(request.auth, project)


@router.delete("/projects/{int:id}/members/{username}", response=MEMBERS, summary="Remove a member")
def remove_member(request: ApiRequest, id: int, username: str) -> Members:
    project = projects.find_project(request.auth, id)
    projects.remove_member(request.auth, project, projects.find_person(request.auth, project, username))
    return _members(request.auth, project)


def _filled(actor: Actor, project: Project, body: NewProject) -> Project:
    for name, value in body.model_dump(include={"name", "reference"}, exclude_unset=True).items():
        setattr(project, name, value)
    if "client" in body.model_fields_set and body.client != (project.client and project.client.name):
        project.client = client_named(actor, body.client) if body.client else None
    return project


def _present(actor: Actor, *shown: Project) -> list[ProjectOut]:
    billable = set(actor.billable_projects())
    # The owner's roles, whatever the token's limits. Each role overwrites those below it.
    roles = {project: ROLE_NAMES[role] for role in Role for project in Actor(actor.user).projects(role)}
    return [
        ProjectOut(
            id=project.pk,
            name=project.name,
            client=project.client.name if project.client else None,
            reference=project.reference,
            role=roles.get(project),
            archived=bool(project.archived_at),
            can_generate=project in billable,
        )
        for project in shown
    ]


def _members(actor: Actor, project: Project) -> Members:
    return Members(
        items=[
            Member(username=each.user.username, name=str(each.user), role=ROLE_NAMES[each.role])
            for each in projects.members(actor, project)
        ]
    )
