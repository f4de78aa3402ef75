"""Which files a job makes. Their names follow from the job, so they are known before anything is drawn."""

import uuid
from dataclasses import dataclass

from sumeboard.sandbox import catalog
from sumeboard.sandbox.store import Job

POSTER_SECONDS = 3.5  # how long a poster trails its clip


@dataclass(frozen=True)
class Output:
    id: str
    content_type: str
    take: int = 0
    poster: bool = False

    @property
    def path(self) -> str:
        kind, extension = self.content_type.split("/")
        return f"/artifacts/{self.id}/{'poster' if self.poster else kind}.{extension}"


def planned(job: Job) -> list[Output]:
    if job.tagged("#empty"):
        return []
    stem = f"artf_{uuid.UUID(job.id.removeprefix('job_')).hex}"
    model = catalog.find(job.request["model"])
    if model.router == "video":
        clip = Output(f"{stem}0", "video/webm")
        return [clip, Output(f"{stem}1", "image/jpeg", poster=True)] if job.poster else [clip]
    count = catalog.quantity(model, job.request)
    if job.tagged("#short"):
        count = max(count - 1, 1)
    image_format = job.request.get("output_format", model.capabilities["output_formats"][0])
    return [Output(f"{stem}{take}", f"image/{image_format}", take) for take in range(count)]


def published(job: Job, now: float) -> list[Output]:
    if job.status != "completed" or job.ended_at is None:
        return []
    return [output for output in planned(job) if not output.poster or now >= job.ended_at + POSTER_SECONDS]


def job_id(artifact_id: str) -> str:
    return f"job_{uuid.UUID(artifact_id.removeprefix('artf_')[:32])}"
