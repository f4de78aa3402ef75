"""The two tools that spend money."""

import asyncio
from contextlib import suppress
from typing import Annotated
from uuid import UUID

from mcp.types import CallToolResult
from pydantic import BaseModel, ConfigDict, Field

from jobs import money
from jobs.actions import wait
from jobs.actions.create import LONGEST_KEY, create_jobs
from jobs.actions.quote import Order
from sumeboard.agents import callers
from sumeboard.agents.actions import scenes as runs
from sumeboard.agents.refusals import Error
from sumeboard.agents.tools.common import Input, Limit, ModelId, ProjectId, on_a_thread, reply
from sumeboard.agents.tools.presenting import JobOut, Presenter

SHORTEST_SECONDS, DEFAULT_SECONDS = 5, 45
# Each of these is taken off the caller's time: for a last commit to finish, and for the answer to travel.
MARGIN_SECONDS = 0.5

Billed = Annotated[
    ProjectId | None, Field(description="The project to bill, from models_list. Optional if you have only one.")
]


class Generated(JobOut):
    repeated: bool = Field(description="This key had already made the job, so nothing more is charged.")


class Scene(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: ModelId
    input: Input


class Call(BaseModel):
    position: int = Field(description="In `scenes`, from 0.")
    outcome: runs.Outcome
    job_id: UUID | None
    error: Error | None


class RunOut(BaseModel):
    complete: bool = Field(description="Every scene has a job.")
    timed_out: bool = Field(description="Some scenes were not reached. Make the same call again.")
    calls: list[Call] = Field(description="One for each scene.")
    jobs: list[JobOut] = Field(description="All that this run key has registered, now or before.")


@on_a_thread
def generate(
    model: ModelId,
    input: Input,
    idempotency_key: Annotated[
        str,
        Field(
            min_length=1,
            max_length=LONGEST_KEY,
            description="Of your choosing, and unique to this job. Keep it for retries; a new key is a new charge.",
        ),
    ],
    project: Billed = None,
    max_usd: Annotated[Limit | None, Field(description="Refuse if the price is higher, or unknown.")] = None,
) -> Annotated[CallToolResult, Generated]:
    """SPENDS MONEY. Starts one image or video job and returns its id at once. Then call jobs_wait.

    If this call fails or its answer is lost, repeat it unchanged: the same key returns the same job and charges once.
    """
    caller = callers.current.get()
    limit = money.limit_in_micros(max_usd)
    created = create_jobs(
        caller.actor, [Order(model, input)], key=idempotency_key, project_id=project, max_micros=limit
    )
    return reply(Generated(**dict(Presenter(caller).job(created.jobs.get())), repeated=created.repeated))


async def generate_scenes(
    run_key: Annotated[
        str,
        Field(
            min_length=1,
            max_length=runs.LONGEST_RUN_KEY,
            description="Of your choosing, and unique to this run. Keep it for retries; a new key pays for all again.",
        ),
    ],
    scenes: Annotated[list[Scene], Field(min_length=1, max_length=runs.MOST_SCENES)],
    project: Billed = None,
    max_usd: Annotated[
        Limit | None, Field(description="For the whole run. A scene that would pass it, or has no price, is refused.")
    ] = None,
    timeout_seconds: Annotated[float, Field(ge=SHORTEST_SECONDS, le=wait.LONGEST_SECONDS)] = DEFAULT_SECONDS,
) -> Annotated[CallToolResult, RunOut]:
    """SPENDS MONEY. Starts one job for each scene, and returns without waiting for them. Then call jobs_wait.

    Even if time runs out or a scene is refused, `calls` and `jobs` list all that is registered. Call again with the
    same run_key and scenes: registered scenes return their jobs, and only the missing ones are created and charged.
    You may correct a refused scene in place. A call that changes, moves or drops a registered scene is refused whole.
    """
    caller = callers.current.get()
    orders = [Order(scene.model, scene.input) for scene in scenes]
    answer_at = asyncio.get_running_loop().time() + timeout_seconds - MARGIN_SECONDS
    limit = money.limit_in_micros(max_usd)
    run = runs.Run(caller.actor, run_key, orders, project, limit, timeout_seconds - 2 * MARGIN_SECONDS)
    if caller.hang_up:
        caller.hang_up.add_done_callback(lambda _: run.stop())
    await wait.in_database_thread(run.recall)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(answer_at):
                await on_a_thread(run.register)()
    finally:
        run.stop()
    return reply(await wait.in_database_thread(lambda: _report(run.report(), Presenter(caller))))


def _report(results: list[runs.Result], presenter: Presenter) -> RunOut:
    calls = [
        Call(
            position=position,
            outcome=result.outcome,
            job_id=result.job.uuid if result.job else None,
            error=Error.of(result.refusal) if result.refusal else None,
        )
        for position, result in enumerate(results)
    ]
    return RunOut(
        complete=all(result.job for result in results),
        timed_out=any(result.outcome == "not_reached" for result in results),
        calls=calls,
        jobs=presenter.jobs(result.job for result in results if result.job),
    )
