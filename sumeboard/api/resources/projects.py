from ninja import Router
from pydantic import BaseModel, ConfigDict

from sumeboard.accounts.models import Role
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS

router = Router(tags=["Projects"])


class ProjectOut(BaseModel):
    model_config = ConfigDict(title="Project")

    id: int
    name: str
    can_generate: bool


class Projects(BaseModel):
    items: list[ProjectOut]


@router.get("/projects", response={200: Projects, **REFUSALS}, summary="List your projects")
def list_projects(request: ApiRequest) -> Projects:
    mine = set(request.auth.projects(Role.CREATOR))
    return Projects(
        items=[ProjectOut(id=each.pk, name=each.name, can_generate=each in mine) for each in request.auth.projects()]
    )
