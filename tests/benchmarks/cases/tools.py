"""MCP tools, called on the server itself. They work on threads of their own, so what they write stays."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

from django.http import HttpResponse

from sumeboard.accounts import bearers
from sumeboard.agents import callers
from sumeboard.agents.over_http import server
from tests.benchmarks.case import post
from tests.benchmarks.cases.api import ORDER

loop = asyncio.new_event_loop()


@dataclass(frozen=True)
class Call:
    route: str
    arguments: Callable[[], dict]
    label: str = ""
    method, arrange = "MCP", None

    def __str__(self):
        return f"MCP {self.route}{f', {self.label}' if self.label else ''}"

    def send(self, client, role):
        callers.current.set(callers.Caller(bearers.admit(role), "http://localhost"))
        result = loop.run_until_complete(server.call_tool(self.route, self.arguments()))
        return HttpResponse(result.content[0].text, status=422 if result.is_error else 200)


def names():
    return {tool.name for tool in loop.run_until_complete(server.list_tools())}


def cases(about):
    job, billed = str(about.job.uuid), {"project": about.project.pk}
    waiting = iter([str(one.uuid) for one in about.user.jobs.filter(status="waiting")])
    yield post("mcp", label="up to the hand-off")
    yield Call("models_list", dict)
    yield Call("quote", ORDER.copy)
    yield Call("jobs_wait", {"job_id": job}.copy)
    yield Call("jobs_result", {"job_id": job}.copy)
    for label, chosen in {
        "newest": {},
        "deep": {"cursor": str(about.old_job.uuid)},
        "search, common word": {"q": "with"},
        "search, rare word": {"q": "zeppelin"},
        "completed": {"status": "completed"},
        "failed": {"status": "failed"},
        "unfinished": {"status": "unfinished"},
        "rare model": {"model": about.job.model_id},
        "rare person": {"person": about.colleague.username},
        "until long ago": {"until": str(about.long_ago.date())},
    }.items():
        yield Call("jobs_search", chosen.copy, label)
    scenes = [ORDER] * 3
    yield Call("generate", lambda: {"idempotency_key": uuid4().hex, **billed, **ORDER})
    yield Call("generate_scenes", lambda: {"run_key": uuid4().hex, "scenes": scenes, **billed})
    yield Call("jobs_cancel", lambda: {"job_id": next(waiting)})
