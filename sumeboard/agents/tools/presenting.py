"""A job as agents see it: short, because every word takes room in the model's context."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.text import Truncator
from pydantic import BaseModel, ConfigDict, Field

from jobs import wording
from jobs.engine.workers import workers_alive
from jobs.models import Asset, Job, Status, Workspace
from sumeboard.agents import links
from sumeboard.agents.callers import Caller
from sumeboard.agents.tools.common import dollars

PROMPT_CHARACTERS = 120
NO_WORKERS = "Sumeboard's workers are not running. The job is kept, and moves on once `sumeboard up` is started."


class File(BaseModel):
    url: str | None = Field(description=f"Needs no token, and works for {links.LIFETIME.seconds // 60} minutes.")
    handle: str = Field(description="Use it in another job's `input` wherever a URL is taken.")
    content_type: str
    size_bytes: int | None
    width: int | None
    height: int | None
    note: str | None = None


class JobOut(BaseModel):
    model_config = ConfigDict(title="Job")

    id: UUID
    status: Status
    terminal: bool
    model: str
    prompt: str = Field(description="Its beginning.")
    project: int
    quote_usd: str | None = Field(description="Sume's estimate.")
    cost_usd: str | None = Field(description="What Sume charged. Null until that is final.")
    error_code: str | None
    note: str | None = Field(description="Why the job stands as it does, and what to do about it.")
    created_at: datetime
    page_url: str = Field(description="For people who can sign in.")
    files: list[File] | None = None


class Presenter:
    """Presents any number of `for_display()` jobs, reading the site's state at most once, if any has not ended."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self._workspace: Workspace = SimpleLazyObject(Workspace.load)  # type: ignore[assignment]

    def jobs(self, jobs: Iterable[Job], *, with_files: bool = False) -> list[JobOut]:
        return [self.job(job, with_files=with_files) for job in jobs]

    def job(self, job: Job, *, with_files: bool = False) -> JobOut:
        return JobOut(
            id=job.uuid,
            status=Status(job.status),
            terminal=job.terminal,
            model=job.model_id,
            prompt=Truncator(job.prompt).chars(PROMPT_CHARACTERS),
            project=job.project_id,
            quote_usd=dollars(job.quote_micros),
            cost_usd=dollars(job.cost_micros),
            error_code=job.error_code or None,
            note=self._note(job) or None,
            created_at=job.created_at.replace(microsecond=0),
            page_url=self.caller.site_url + reverse("job", args=[job.uuid]),
            files=[self._file(asset) for asset in job.outputs] if with_files else None,
        )

    def _note(self, job: Job) -> str:
        return wording.explanation(job, self._workspace) if job.terminal or self._workers_alive else NO_WORKERS

    @cached_property
    def _workers_alive(self) -> bool:
        return workers_alive()

    def _file(self, asset: Asset) -> File:
        return File(
            url=None if asset.purged_at else links.link_to(asset, self.caller),
            handle=asset.handle,
            content_type=asset.content_type,
            size_bytes=asset.size,
            width=asset.width,
            height=asset.height,
            note="Deleted with the trash." if asset.purged_at else "In the trash." if asset.trashed_at else None,
        )
