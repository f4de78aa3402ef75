"""Finding a batch's places, picking their takes, and letting a retouched upload be one."""

from uuid import UUID

from django.core.files.uploadedfile import UploadedFile

from jobs.actions.batches import find_batch
from jobs.models import Asset, Batch, Job
from jobs.models.assets import AssetQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role
from sumeboard.library.actions.uploads import store_upload
from sumeboard.sheets.models import Item
from sumeboard.sheets.places import Places, items_of
from sumeboard.web.problems import Conflict, Invalid, NotFound


def find_places(actor: Actor, batch_id: UUID, version: int | None = None) -> Places:
    return Places.of(find_batch(actor, batch_id), version)


def pick_all_not_rejected(actor: Actor, batch_id: UUID) -> int:
    """Returns how many takes it picked."""
    places = find_places(actor, batch_id)
    actor.require(Role.CREATOR, places.batch.project_id)
    return places.takes.filter(verdict="").update(verdict=Asset.Verdict.PICKED)


def find_result(actor: Actor, batch_id: UUID, job_id: UUID) -> tuple[Batch, Job]:
    """A job of the batch, with a result that can be retouched."""
    batch = find_batch(actor, batch_id)
    if not (job := batch.jobs.for_display().filter(uuid=job_id).first()):
        raise NotFound("This batch has no such job.")
    actor.require(Role.CREATOR, batch.project_id)
    if not job.outputs:
        raise Conflict("This cell has no result to retouch.", code="no_result")
    return batch, job


def retouches_of(job: Job) -> AssetQuerySet:
    """Uploaded versions of its results, and versions of those."""
    originals = job.assets.order_by().values("pk")
    versions = Asset.objects.filter(version_of__in=originals).order_by().values("pk")
    # With OR in place of a union, PostgreSQL would read every file.
    return Asset.objects.in_library().filter(version_of__in=originals.union(versions))


def choose_take(actor: Actor, batch_id: UUID, job_id: UUID, upload_id: UUID | None) -> None:
    """Let a retouched upload stand for the job's result in its cell, or with None go back to the result."""
    batch, job = find_result(actor, batch_id, job_id)
    upload = retouches_of(job).filter(uuid=upload_id).first() if upload_id else None
    if upload_id and not upload:
        raise Invalid({"upload": "Choose an upload that is a version of this result."})
    item = items_of(batch, [job.pk]).get(job.pk)
    if not item or not Item.objects.filter(pk=item.pk, job=job).update(retouched=upload):
        raise Conflict("This cell has been redone since. The upload is still in the library.", code="superseded")
    # Or the cell would drop out of the delivery.
    if upload and not upload.verdict:
        Asset.objects.filter(pk=upload.pk).update(verdict=Asset.Verdict.PICKED)


def upload_take(actor: Actor, batch_id: UUID, job_id: UUID, file: "UploadedFile[bytes]") -> None:
    _, job = find_result(actor, batch_id, job_id)
    choose_take(actor, batch_id, job_id, store_upload(actor, None, file, version_of=job.outputs[0]).uuid)
