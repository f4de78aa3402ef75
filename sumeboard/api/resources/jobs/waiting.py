"""A wait is authorised on one of Django's threads and then handed to the event loop, where it holds none."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.http import HttpResponse
from pydantic import BaseModel, Field
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from jobs.actions import wait
from jobs.models import Job
from sumeboard.api import errors
from sumeboard.api.auth import ApiRequest
from sumeboard.api.resources.jobs.routing import router
from sumeboard.api.schemas import Body, JobOut
from sumeboard.web.handoff import HandOff


class WaitIn(Body):
    ids: list[UUID] = Field(min_length=1, max_length=100)
    wait_for: wait.WaitFor = "all"
    timeout_seconds: float = Field(wait.DEFAULT_SECONDS, ge=0, le=wait.LONGEST_SECONDS, strict=True)


class WaitOut(BaseModel):
    timed_out: bool = Field(description="The jobs go on. Wait again.")
    jobs: list[JobOut] = Field(description="In the order of `ids`.")


@router.post("/jobs/wait", response={200: WaitOut, **errors.REFUSALS}, summary="Wait for jobs to end")
def wait_for_jobs(request: ApiRequest, body: WaitIn) -> HttpResponse:
    return HandOff(request, WaitResponse(request, body, wait.find_jobs(request.auth, body.ids)))


@dataclass(frozen=True)
class WaitResponse:
    request: ApiRequest
    asked: WaitIn
    jobs: Sequence[Job]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ended = asyncio.create_task(wait.until_ended(self.jobs, self.asked.wait_for, self.asked.timeout_seconds))
        left = asyncio.create_task(_until_disconnected(receive))
        try:
            await asyncio.wait([ended, left], return_when=asyncio.FIRST_COMPLETED)
        finally:
            ended.cancel()
            left.cancel()
        if ended.done():
            timed_out = not ended.result()
            answer = await wait.in_database_thread(lambda: self._answer(timed_out))
            await Response(answer.content, answer.status_code, media_type="application/json")(scope, receive, send)

    def _answer(self, timed_out: bool) -> HttpResponse:
        try:
            jobs = [JobOut.of(job, self.request) for job in wait.find_jobs(self.request.auth, self.asked.ids)]
        except Exception as exception:  # ninja's handlers are behind us, and access may have ended meanwhile.
            return errors.present(self.request, exception)
        return HttpResponse(WaitOut(timed_out=timed_out, jobs=jobs).model_dump_json())


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
