"""Waiting for, reading, canceling and finding jobs."""

import asyncio
import base64
from datetime import date
from functools import partial
from typing import Annotated, Literal
from uuid import UUID

from mcp.types import CallToolResult, ImageContent
from pydantic import BaseModel, Field

from jobs.actions import wait
from jobs.actions.access import find_job
from jobs.actions.cancel import cancel
from sumeboard.agents import callers
from sumeboard.agents.actions import results
from sumeboard.agents.actions.search import JobSearch
from sumeboard.agents.tools.common import ProjectId, on_a_thread, reply
from sumeboard.agents.tools.presenting import JobOut, Presenter
from sumeboard.library.filters import ALL_PROJECTS
from sumeboard.web.problems import Invalid

MOST_WAITED_FOR = 20
ARRIVAL_POLL_SECONDS = 0.2


class Waited(BaseModel):
    timed_out: bool = Field(description="The jobs go on. Wait again, and do not submit a replacement.")
    remaining: list[UUID] = Field(description="The ids that have not ended, for the next wait.")
    jobs: list[JobOut] = Field(description="In the order asked.")


class Canceled(BaseModel):
    message: str
    job: JobOut


class Found(BaseModel):
    jobs: list[JobOut]
    next_cursor: UUID | None = Field(description="Pass it as `cursor` for older jobs.")


async def jobs_wait(
    job_id: Annotated[UUID | None, Field(description="Give this or job_ids.")] = None,
    job_ids: Annotated[list[UUID], Field(min_length=1, max_length=MOST_WAITED_FOR)] | None = None,
    wait_for: Annotated[wait.WaitFor, Field(description='"any" returns as soon as one has ended.')] = "all",
    timeout_seconds: Annotated[
        float, Field(ge=0, le=wait.LONGEST_SECONDS, description="Keep it below your own timeout for a tool call.")
    ] = wait.DEFAULT_SECONDS,
    include_results: Annotated[bool, Field(description="Add each job's file links.")] = False,
) -> Annotated[CallToolResult, Waited]:
    """Free. Waits until jobs have ended, for at most 55 seconds. Put all your pending ids in one wait.

    `timed_out: true` is normal: call again with the ids in `remaining`. So are the errors wait_canceled and
    wait_deadline_exceeded. None of these touches a job, so never submit a replacement. A held job needs a person.
    """
    ids = [job_id] if job_id else job_ids
    if not ids or (job_id and job_ids):
        raise Invalid({"job_ids": "Give either job_id or job_ids."})
    caller = callers.current.get()
    jobs = await wait.in_database_thread(lambda: wait.find_jobs(caller.actor, ids))
    outcome = await wait.for_jobs(caller.actor, jobs, wait_for, timeout_seconds, caller.hang_up)
    remaining = [job.uuid for job in outcome.jobs if not job.terminal]
    present = partial(Presenter(caller).jobs, outcome.jobs, with_files=include_results)
    # Hundreds of waits can end at once, and only unfinished jobs need the database for their notes.
    shown = await wait.in_database_thread(present) if remaining else present()
    return reply(Waited(timed_out=outcome.timed_out, remaining=remaining, jobs=shown))


async def jobs_result(job_id: UUID) -> Annotated[CallToolResult, JobOut]:
    """Free. A job's cost, short-lived links to its files, and a small preview of each for you to look at.

    Call it again for fresh links. If the job has not ended, there are no files yet: call jobs_wait.
    """
    caller = callers.current.get()
    while results.is_arriving(job := await on_a_thread(find_job)(caller.actor, job_id)) and not wait.stopping.is_set():
        await asyncio.sleep(ARRIVAL_POLL_SECONDS)
    previews = [
        ImageContent(type="image", data=base64.b64encode(webp).decode(), mime_type="image/webp")
        for webp in await on_a_thread(results.previews_of)(job)
    ]
    return reply(await on_a_thread(Presenter(caller).job)(job, with_files=True), *previews)


@on_a_thread
def jobs_cancel(
    job_id: UUID,
    accept_charge: Annotated[
        bool, Field(description="For a manager who abandons a held job that Sume may have charged for.")
    ] = False,
) -> Annotated[CallToolResult, Canceled]:
    """Free. Cancels a job that Sume has not started, which then costs nothing.

    The error too_late means that the job has started or ended: its result is kept, and charged.
    """
    caller = callers.current.get()
    answer = cancel(caller.actor, job_id, accept_charge=accept_charge)
    return reply(Canceled(message=answer.message, job=Presenter(caller).job(answer.job)))


@on_a_thread
def jobs_search(
    q: Annotated[str, Field(description="Words that the prompt must have.")] = "",
    status: Literal["completed", "unfinished", "failed", "canceled"] | None = None,
    project: ProjectId | None = None,
    model: str = "",
    kind: Literal["image", "video"] | None = None,
    person: Annotated[str, Field(description="A username.")] = "",
    since: date | None = None,
    until: date | None = None,
    limit: Annotated[int, Field(ge=1, le=50)] = 10,
    cursor: UUID | None = None,
) -> Annotated[CallToolResult, Found]:
    """Free. Finds jobs, newest first. If you have lost a job's id, look here before you generate again."""
    caller = callers.current.get()
    chosen = {"q": q, "model": model, "kind": kind, "person": person, "since": since, "until": until}
    jobs, more = JobSearch({**chosen, "project": project or ALL_PROJECTS}).page(caller.actor, status, cursor, limit)
    return reply(Found(jobs=Presenter(caller).jobs(jobs), next_cursor=jobs[-1].uuid if more else None))
