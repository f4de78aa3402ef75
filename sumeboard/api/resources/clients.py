"""Who is billed, and at what markup. For administrators and finance."""

from decimal import Decimal
from typing import Annotated

from ninja import Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from sumeboard.accounts.actions import clients
from sumeboard.accounts.models import Client
from sumeboard.api.auth import ApiRequest
from sumeboard.api.errors import REFUSALS
from sumeboard.api.paging import Page, Paging
from sumeboard.api.schemas import Body, example

router = Router(tags=["Clients and statements"])

Percent = Annotated[Decimal, Field(ge=0, lt=10_000, decimal_places=2)]


class NewClient(Body, str_strip_whitespace=True, json_schema_extra=example(name="Bakery", markup_percent="15.00")):
    name: str = Field(min_length=1, max_length=100)
    markup_percent: Percent = Decimal("0.00")


class ClientChanges(NewClient):
    """What is left out stays as it is."""

    name: str = Field("", max_length=100)


class ClientOut(BaseModel, title="Client"):
    model_config = ConfigDict(from_attributes=True)

    id: int
    name: str
    markup_percent: Decimal


@router.get("/clients", response={200: Page[ClientOut], **REFUSALS}, summary="List clients")
def list_clients(request: ApiRequest, paging: Query[Paging]) -> Page[ClientOut]:
    found, cursor = paging.cut(clients.all_clients(request.auth))
    return Page(items=[ClientOut.model_validate(each) for each in found], next_cursor=cursor)


@router.post("/clients", response={201: ClientOut, **REFUSALS}, summary="Add a client")
def create_client(request: ApiRequest, body: NewClient) -> Status[ClientOut]:
    return Status(201, _saved(request, Client(), body))


@router.patch("/clients/{int:id}", response={200: ClientOut, **REFUSALS}, summary="Change a client")
def edit_client(request: ApiRequest, id: int, body: ClientChanges) -> ClientOut:
    return _saved(request, clients.find_client(request.auth, id), body)


def _saved(request: ApiRequest, client: Client, body: NewClient) -> ClientOut:
    for name, value in body.model_dump(exclude_unset=True).items():
        setattr(client, name, value)
    clients.save_client(request.auth, client).refresh_from_db()
    return ClientOut.model_validate(client)
