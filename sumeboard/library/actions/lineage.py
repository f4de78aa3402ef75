"""What an item came from and what came from it, as far as the actor may see."""

from typing import Literal

from jobs.models import Asset
from jobs.models.assets import AssetQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.items import items

Relation = Literal["reference", "version"]


def sources(actor: Actor, asset: Asset) -> AssetQuerySet:
    """The references that its job was given, or the item of which it is a retouched version."""
    if asset.job_id:
        return items(actor).filter(uses__job=asset.job_id)
    return items(actor).filter(versions=asset)


def derivatives(actor: Actor, asset: Asset) -> AssetQuerySet:
    """Its retouched versions, and the results of jobs that were given it."""
    versions = asset.versions.order_by().values("pk")
    results = Asset.objects.filter(job__references__asset=asset).order_by().values("pk")
    # With OR in place of a union, the database would read through the whole project.
    return items(actor).filter(pk__in=versions.union(results))


def other_takes(actor: Actor, asset: Asset) -> AssetQuerySet:
    """What the same press of Generate made."""
    if not asset.job:
        return items(actor).none()
    return items(actor).in_library().filter(job__submission=asset.job.submission_id).exclude(pk=asset.pk)


def relation(derivative: Asset) -> Relation:
    """How it came from its sources."""
    return "version" if derivative.version_of_id else "reference"
