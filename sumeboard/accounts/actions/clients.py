"""Who is billed, and at what markup."""

from django.db import transaction
from django.db.models import QuerySet

from sumeboard.accounts import audit
from sumeboard.accounts.actions.saving import validate
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client
from sumeboard.web.problems import Invalid, NotFound


def all_clients(actor: Actor) -> QuerySet[Client]:
    actor.require_bookkeeper()
    return Client.objects.visible_to(actor)


def find_client(actor: Actor, client_id: int) -> Client:
    if not (actor.keeps_books and (client := all_clients(actor).filter(pk=client_id).first())):
        raise NotFound("There is no such client.")
    return client


def client_named(actor: Actor, name: str) -> Client:
    if not (client := all_clients(actor).filter(name=name).first()):
        raise Invalid({"client": "No client has that name. Add it on the Clients page first."})
    return client


@transaction.atomic
def save_client(actor: Actor, client: Client) -> Client:
    """Stores a new or edited Client."""
    stored = all_clients(actor).select_for_update().filter(pk=client.pk).first()
    validate(client)
    client.save()
    markup = f"{client.markup_percent:.2f}%"
    if not stored:
        _audit(actor, f"Added client “{client}”, with a markup of {markup}.")
        return client
    if stored.name != client.name:
        _audit(actor, f"Renamed client “{stored}” to “{client}”.")
    if stored.markup_percent != client.markup_percent:
        _audit(actor, f"Changed the markup of “{client}” from {stored.markup_percent}% to {markup}.")
    return client


def _audit(actor: Actor, what: str) -> None:
    audit.record(actor, audit.Topic.BOOKS, what)
