import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from django.core.files.uploadedfile import UploadedFile

from jobs import storage
from jobs.actions.references import fault_in
from jobs.models import Asset
from jobs.sume.catalog import Field
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.library import intake
from sumeboard.web.problems import Conflict, Invalid, NotFound, Problem, Unavailable

LONGEST_SECONDS = 86_400


class UnusableFile(Problem):
    status = 422
    code = "unusable_file"


class FileTooLarge(Problem):
    status = 413
    code = "file_too_large"


def store_upload(
    actor: Actor,
    project_id: int | None,
    file: "UploadedFile[bytes]",
    *,
    version_of: Asset | None = None,
    seconds: float | None = None,
    field: Field | None = None,
) -> Asset:
    """Adds a file to a project's library, or finds it there already. With `field`, it must suit that input.

    `seconds` is the sender's word for a recording's length, which counts only when it cannot be read from the file.
    """
    project = _destination(actor, project_id, version_of)
    if seconds is not None and not 0 < seconds <= LONGEST_SECONDS:
        raise Invalid({"seconds": f"Give a length above 0 and up to {LONGEST_SECONDS:,}."})
    name = file.name or "upload"

    with _refusing_by(name), storage.staging(min(file.size or 0, intake.MOST_BYTES)) as staged:
        found = intake.admit(cast(IO[bytes], file), staged.file)
        asset = Asset(
            role=Asset.Role.UPLOAD,
            project=project,
            user=actor.user,
            name=name,
            version_of=version_of,
            content_type=found.content_type,
            width=found.width,
            height=found.height,
        )
        if field and (fault := fault_in(field, asset)):
            raise UnusableFile(fault)
        if not asset.is_image:
            asset.seconds = found.seconds or seconds
        asset.size, asset.sha256 = _measure(staged)
        return _twin_of(asset) or _keep(asset, staged, found.thumbnail)


def _destination(actor: Actor, project_id: int | None, version_of: Asset | None) -> Project:
    """It need not be named for a version, or by someone who can add to exactly one."""
    if version_of:
        if project_id not in (None, version_of.project_id):
            raise Invalid({"project": "A version goes in the project of its original."})
        project_id = version_of.project_id
    if project_id is None:
        open_to_actor = actor.projects(Role.CREATOR).filter(archived_at=None)
        candidates = list(open_to_actor[:2] or actor.projects()[:1])
        if len(candidates) != 1:
            raise Invalid({"project": "Say which project the file is for."})
        project_id = candidates[0].pk
    if not (project := actor.projects().filter(pk=project_id).first()):
        raise NotFound("There is no such project.")
    actor.require(Role.CREATOR, project.pk)
    if project.archived_at:
        raise Conflict("This project is archived, so nothing can be added to it.", code="project_archived")
    return project


@contextmanager
def _refusing_by(name: str) -> Iterator[None]:
    try:
        yield
    except intake.Unusable as fault:
        problem = FileTooLarge if isinstance(fault, intake.TooLarge) else UnusableFile
        raise problem(f"“{name}” {fault}") from fault
    except OSError as error:
        why = "Sumeboard’s disk is full" if storage.is_out_of_space(error) else f"storage failed ({error.strerror})"
        raise Unavailable(f"“{name}” was not stored, because {why}.") from error


def _measure(staged: storage.Staged) -> tuple[int, str]:
    digest = hashlib.sha256()
    for chunk in staged.chunks():
        digest.update(chunk)
    return staged.tell(), digest.hexdigest()


def _twin_of(asset: Asset) -> Asset | None:
    uploads = Asset.objects.in_library().filter(role=Asset.Role.UPLOAD, project=asset.project, purged_at=None)
    twins = uploads.filter(sha256=asset.sha256, version_of=asset.version_of)
    if asset.seconds:
        twins.filter(seconds=None).update(seconds=asset.seconds)
    return twins.first()


def _keep(asset: Asset, staged: storage.Staged, thumbnail: bytes | None) -> Asset:
    stem = f"uploads/{asset.created_at:%Y/%m/%d}/{asset.uuid}"
    if thumbnail:
        with storage.staging() as small:
            small.write(thumbnail)
            asset.thumbnail = small.store(f"{stem}.thumbnail.webp")
    asset.file = staged.store(stem + asset.extension)
    asset.save()
    return asset
