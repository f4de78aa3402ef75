"""What an agent needs of a finished job."""

from jobs.engine.calls import seconds_since
from jobs.models import Asset, Job
from jobs.thumbnails import thumbnail_of

# A job's files, poster and cost trail its end by a few seconds.
ARRIVAL_SECONDS = 8
PREVIEW_SIDE = 512


def is_arriving(job: Job) -> bool:
    """Whether the job has only just ended, and its cost or a file is still on its way."""
    if job.ended_at is None or seconds_since(job.ended_at) > ARRIVAL_SECONDS:
        return False
    return job.cost_micros is None or job.due_at is not None or any(asset.copy_due_at for asset in job.assets.all())


def previews_of(job: Job) -> list[bytes]:
    """A small WebP of each picture, and of each clip's poster."""
    return [preview for asset in job.outputs if (preview := _preview_of(asset))]


def _preview_of(asset: Asset) -> bytes | None:
    if asset.purged_at or not asset.thumbnail:
        return None
    try:
        with asset.thumbnail.open("rb") as file:
            small = thumbnail_of(file, PREVIEW_SIDE)
    except OSError:  # The cost and the links are still worth having.
        return None
    return small.webp if small else None
