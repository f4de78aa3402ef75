from typing import Literal, Self

from django.db import transaction
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from sumeboard.accounts.actions import projects
from sumeboard.accounts.actions.clients import client_named
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Membership, Project, Role
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, example

router = Router(tags=["Projects"])

RoleName = Literal["viewer", "creator", "manager"]
ROLE_NAMES: dict[int, RoleName] = {Role.VIEWER: "viewer", Role.CREATOR: "creator", Role.MANAGER: "manager"}


class ProjectOut(BaseModel, title="Project"):
    id: int
    name: str
    client: str | None
    reference: str
    role: RoleName | None = Field(description="Your role. An administrator manages all; finance may have none.")
    archived: bool
    can_generate: bool


class NewProject(Body, str_strip_whitespace=True, json_schema_extra=example(name="Spring", reference="PO-7")):
    name: str = Field(min_length=1, max_length=100)
    client: str | None = Field(None, max_length=100, description="An existing client's name.")
    reference: str = Field("", max_length=100)


class ProjectChanges(NewProject, json_schema_extra=example(reference="PO-8")):
    """What is left out stays as it is."""

    name: str = Field("", max_length=100)
    archived: bool = Field(default=False, strict=True)


class Member(BaseModel):
    username: str
    name: str
    role: RoleName

    @classmethod
    def of(cls, membership: Membership) -> Self:
        return cls(username=membership.user.username, name=str(membership.user), role=ROLE_NAMES[membership.role])


class MemberRole(Body, json_schema_extra=example(role="creator")):
    role: RoleName


A_PROJECT = {200: ProjectOut, **REFUSALS}


@router.get("/projects", response={200: Page[ProjectOut], **REFUSALS}, summary="List your projects")
def list_projects(request: ApiRequest, paging: Query[Paging]) -> Page[ProjectOut]:
    found, cursor = paging.cut(projects.known_projects(request.auth))
    return Page(items=_present(request.auth, *found), next_cursor=cursor)


@router.post("/projects", response={201: ProjectOut, **REFUSALS}, summary="Create a project")
def create_project(request: ApiRequest, body: NewProject) -> Status[ProjectOut]:
    """For administrators."""
    project = projects.create_project(request.auth, _filled(request.auth, Project(), body))
    return Status(201, _present(request.auth, project)[0])


@router.get("/projects/{int:id}", response=A_PROJECT, summary="Get a project")
def get_project(request: ApiRequest, id: int) -> ProjectOut:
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


@router.get("/projects/{int:id}/members", response={200: Page[Member], **REFUSALS}, summary="List a project's members")
def list_members(request: ApiRequest, id: int, paging: Query[Paging]) -> Page[Member]:
    """Managers and finance get everyone. Other members get only themselves."""
    found, cursor = paging.cut(projects.members(request.auth, projects.find_project(request.auth, id)))
    return Page(items=[Member.of(each) for each in found], next_cursor=cursor)


@router.put(
    "/projects/{int:id}/members/{username}",
    response={200: Member, **REFUSALS},
    summary="Add a member, or change a role",
)
def set_member(request: ApiRequest, id: int, username: str, body: MemberRole) -> Member:
    project = projects.find_project(request.auth, id)
    person = projects.find_person(request.auth, project, username)
    return Member.of(projects.set_member(request.auth, project, person, Role[body.role.upper()]))


@router.delete("/projects/{int:id}/members/{username}", response={204: None, **REFUSALS}, summary="Remove a member")
def remove_member(request: ApiRequest, id: int, username: str) -> Status[None]:
    project = projects.find_project(request.auth, id)
    projects.remove_member(request.auth, project, projects.find_person(request.auth, project, username))
    return Status(204, None)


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
