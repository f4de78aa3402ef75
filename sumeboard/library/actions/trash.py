"""The trash can be undone until it is emptied. Emptying removes files, and never a row, a cost or history."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils import timezone

from jobs.models import Asset, Job, Upload
from jobs.models.assets import AssetQuerySet
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.library.actions.selection import to_change
from sumeboard.web.problems import NotFound, Unavailable

# Short transactions, so that a large trash does not keep the engine from the database.
AT_ONCE = 200


class Emptied(NamedTuple):
    removed: int
    kept: int
    """Left in the trash, because an unfinished job was given them."""


def trash(actor: Actor, asset_ids: Iterable[UUID]) -> int:
    """Returns how many moved."""
    return _update(to_change(actor, asset_ids).in_library(), trashed_at=timezone.now())


def restore(actor: Actor, asset_ids: Iterable[UUID]) -> int:
    """Returns how many came back, each with its verdict, collections and comments."""
    return _update(to_change(actor, asset_ids).in_trash(), trashed_at=None)


def project_to_empty(actor: Actor, project_id: int) -> Project:
    if not (project := actor.projects().filter(pk=project_id).first()):
        raise NotFound("There is no such project.")
    actor.require(Role.MANAGER, project_id)
    return project


def empty_trash(actor: Actor, project_id: int, *, as_of: datetime) -> Emptied:
    """Spares whatever was trashed after `as_of`, when the manager was asked."""
    project = project_to_empty(actor, project_id)
    trashed = project.assets.in_trash().filter(trashed_at__lte=as_of)
    removable = trashed.exclude(pk__in=trashed.needed_by_a_job())
    removed = 0
    while purged := _purge_some(actor, project, removable):
        removed += purged
    try:
        _delete_files(project)
    except OSError as error:
        raise Unavailable("The items are gone, but storage kept some files. Empty the trash again later.") from error
    return Emptied(removed, kept=trashed.count())


@transaction.atomic
def _update(assets: AssetQuerySet, **changes: object) -> int:
    Job.objects.filter(pk__in=assets.values("job")).touch()
    return assets.update(**changes)


@transaction.atomic
def _purge_some(actor: Actor, project: Project, removable: AssetQuerySet) -> int:
    locked = list(removable.select_for_update().values_list("pk", flat=True)[:AT_ONCE])
    # Asked again, for a job that took one of them while we waited for the lock.
    assets = Asset.objects.filter(pk__in=list(removable.filter(pk__in=locked).values_list("pk", flat=True)))
    gone = {"purged_at": timezone.now(), "source_url": "", "copy_due_at": None, "awaits_space": False}
    if purged := _update(assets, **gone):
        siblings = Asset.objects.filter(job__in=assets.values("job"), purged_at=None)
        siblings.filter(role=Asset.Role.POSTER).exclude(job__in=siblings.outputs().values("job")).update(**gone)
        Upload.objects.filter(asset__in=assets).delete()
        what = f"Emptied {purged} item{pluralize(purged)} from the trash of {project}"
        audit.record(actor, audit.Topic.PROJECTS, what, project_id=project.pk)
    return purged


def _delete_files(project: Project) -> None:
    """A row names its files until they are gone, so the next emptying finishes one that was cut short."""
    remaining = project.assets.filter(~Q(file="", thumbnail=""), purged_at__isnull=False)
    while assets := list(remaining[:AT_ONCE]):
        names = {file.name for asset in assets for file in (asset.file, asset.thumbnail) if file.name}
        # The clips of one job share its poster's thumbnail.
        living = Asset.objects.filter(job__in={asset.job_id for asset in assets}, purged_at=None)
        for name in names - set(living.values_list("thumbnail", flat=True)):
            default_storage.delete(name)
        Asset.objects.filter(pk__in=[asset.pk for asset in assets]).update(file="", thumbnail="")
