"""A collection belongs to one project. It comes into being when the first item is added under its name."""

import unicodedata
from collections.abc import Iterable
from uuid import UUID

from django.db import transaction

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions.selection import to_change
from sumeboard.library.models import Collection
from sumeboard.library.models.collections import LONGEST_NAME
from sumeboard.web.problems import Conflict, Invalid, NotFound


def find_collection(actor: Actor, collection_id: int) -> Collection:
    if collection := Collection.objects.visible_to(actor).filter(pk=collection_id).first():
        return collection
    raise NotFound("There is no such collection.")


@transaction.atomic
def add_to_collection(actor: Actor, asset_ids: Iterable[UUID], name: str) -> list[Collection]:
    """Each item joins the collection of this name in its own project. Returns those collections."""
    name, assets = _clean(name), to_change(actor, asset_ids)
    collections = []
    for project_id in sorted(set(assets.values_list("project", flat=True))):
        in_project = Collection.objects.filter(project=project_id)
        collection = (
            in_project.filter(name__iexact=name).first()
            or in_project.get_or_create(project_id=project_id, name=name)[0]
        )
        collection.assets.add(*assets.filter(project=project_id).values_list("pk", flat=True))
        collections.append(collection)
    return collections


def remove_from_collection(actor: Actor, asset_ids: Iterable[UUID], collection_id: int) -> Collection:
    collection = _to_change(actor, collection_id)
    collection.assets.remove(*to_change(actor, asset_ids).values_list("pk", flat=True))
    return collection


@transaction.atomic
def rename_collection(actor: Actor, collection_id: int, name: str) -> Collection:
    collection = _to_change(actor, collection_id)
    collection.name = _clean(name)
    if collection.project.collections.exclude(pk=collection.pk).filter(name__iexact=collection.name).exists():
        raise Conflict(f"This project already has a collection named “{collection}”.", code="name_taken")
    collection.save(update_fields=["name"])
    return collection


def delete_collection(actor: Actor, collection_id: int) -> None:
    """Its items stay in the library."""
    _to_change(actor, collection_id).delete()


def _to_change(actor: Actor, collection_id: int) -> Collection:
    collection = find_collection(actor, collection_id)
    actor.require(Role.CREATOR, collection.project_id)
    return collection


def _clean(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Invalid({"name": f"Give a name of 1 to {LONGEST_NAME} ordinary characters."})
    return name
