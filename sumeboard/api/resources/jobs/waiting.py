"""A wait is authorised on one of Django's threads and then handed to the event loop, where it holds none."""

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
from sumeboard.api.schemas import AN_ID, Body, JobOut, example
from sumeboard.web.handoff import HandOff, hang_up_of


class WaitIn(Body, json_schema_extra=example(ids=[AN_ID], timeout_seconds=50)):
    ids: list[UUID] = Field(min_length=1, max_length=100)
    wait_for: wait.WaitFor = "all"
    timeout_seconds: float = Field(wait.DEFAULT_SECONDS, ge=0, le=wait.LONGEST_SECONDS, strict=True)


class WaitOut(BaseModel):
    timed_out: bool = Field(description="The jobs go on. Wait again.")
    jobs: list[JobOut] = Field(description="In the order of `ids`.")


@router.post("/jobs/wait", response={200: WaitOut, **errors.REFUSALS}, summary="Wait for jobs to end")
def wait_for_jobs(request: ApiRequest, body: WaitIn) -> HttpResponse:
    """503 with `wait_deadline_exceeded` means that Sumeboard is restarting. The jobs go on, so wait again."""
    return HandOff(request, WaitResponse(request, body, wait.find_jobs(request.auth, body.ids)))


@dataclass(frozen=True)
class WaitResponse:
    request: ApiRequest
    asked: WaitIn
    jobs: Sequence[Job]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with hang_up_of(receive) as hang_up:
            try:
                answer = await self._answer(hang_up)
            except wait.Canceled:
                return
            except Exception as exception:  # ninja's handlers are behind us.
                answer = errors.present(self.request, exception)
        await Response(answer.content, answer.status_code, dict(answer.headers))(scope, receive, send)

    async def _answer(self, hang_up: wait.HangUp) -> HttpResponse:
        asked = self.asked
        outcome = await wait.for_jobs(self.request.auth, self.jobs, asked.wait_for, asked.timeout_seconds, hang_up)
        body = WaitOut(timed_out=outcome.timed_out, jobs=[JobOut.of(job, self.request) for job in outcome.jobs])
        return HttpResponse(body.model_dump_json(), "application/json")
