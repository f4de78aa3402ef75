"""Sume's routes. Each has the name by which calls are counted and faults are injected."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from sumeboard.sandbox.errors import Refusal
from sumeboard.sandbox.files import FILE_PATH
from sumeboard.sandbox.routes import account, jobs, mcp, storage, submits
from sumeboard.sandbox.routes.call import Call
from sumeboard.sandbox.wire import Request, Response


@dataclass(frozen=True)
class Route:
    name: str
    method: str
    pattern: str
    view: Callable[[Call], Response]
    keyed: bool = True
    takes: Callable[[Request], bool] = lambda request: True
    refuse: Callable[[Refusal, Request, str], Response] = lambda refusal, _, request_id: refusal.response(request_id)


JOB = r"/v1/jobs/(?P<id>[^/]+)"
ROUTES = [
    Route("status", "GET", f"{JOB}/status", jobs.status),
    Route("job", "GET", JOB, jobs.job),
    Route("list", "GET", "/v1/jobs", jobs.page),
    Route("result", "GET", f"{JOB}/result", jobs.result),
    Route("events", "GET", f"{JOB}/events", jobs.events),
    Route("cancel", "POST", f"{JOB}/cancel", jobs.cancel),
    Route("submit", "POST", "/v1/(?P<id>image|video)-router/generate", submits.submit),
    Route("catalog", "GET", "/v1/open/catalog", account.models, keyed=False),
    Route("catalog", "GET", "/v1/open/catalog/(?P<id>.+)", account.model, keyed=False),
    Route("estimate", "POST", "/v1/open/estimate", account.estimate, keyed=False),
    Route("balance", "GET", "/v1/open/balance", account.balance),
    Route("upload", "POST", "/v1/files/generate-upload-url", storage.upload_url),
    Route("upload_bytes", "PUT", r"/uploads/(?P<id>asset_\w+)", storage.upload_bytes, keyed=False),
    Route("download", "GET", FILE_PATH, storage.download, keyed=False),
    Route("jobs_wait", "POST", "/mcp", mcp.jobs_wait, takes=mcp.calls_jobs_wait, refuse=mcp.tool_error),
    Route("mcp", "POST", "/mcp", mcp.session),
    Route("health", "GET", "/v1/health", account.health, keyed=False),
]
NAMES = tuple(dict.fromkeys(route.name for route in ROUTES))
UNKNOWN = Route("unknown", "", "", account.not_found)


def resolve(request: Request) -> tuple[Route, str]:
    """The route, and the id that its path holds."""
    for route in ROUTES:
        match = route.method == request.method and re.fullmatch(route.pattern, request.path)
        if match and route.takes(request):
            return route, match.groupdict().get("id", "")
    return UNKNOWN, ""
