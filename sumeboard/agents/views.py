import asyncio
import logging
from functools import partial

from django.db import Error as DatabaseFault
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from starlette.types import ASGIApp, Receive, Scope, Send

from jobs.serving import serve
from sumeboard.accounts import bearers
from sumeboard.accounts.actor import Actor
from sumeboard.agents import links, refusals
from sumeboard.web.handoff import HandOff
from sumeboard.web.links import shareable
from sumeboard.web.problems import Problem, fault_of

logger = logging.getLogger(__name__)


@csrf_exempt
def endpoint(request: HttpRequest) -> HttpResponse:
    """Django checks the host and the token, as for the JSON API. The event loop then speaks MCP."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    try:
        actor = bearers.admit(secret if scheme.lower() == "bearer" else "")
    except Problem as problem:
        return _refuse(problem)
    except DatabaseFault as fault:
        logger.exception("A token could not be checked.")
        return _refuse(fault_of(fault))
    return HandOff(request, partial(_speak_mcp, actor, shareable(request, "/").removesuffix("/")))


@require_safe
def file(request: HttpRequest, signed: str) -> HttpResponse:
    return serve(request, links.follow(signed))


def _refuse(problem: Problem) -> HttpResponse:
    headers = bearers.headers_of(problem)
    return HttpResponse(refusals.as_json(problem), "application/json", problem.status, headers=headers)


async def _speak_mcp(actor: Actor, site_url: str, scope: Scope, receive: Receive, send: Send) -> None:
    def load() -> ASGIApp:
        from sumeboard.agents.over_http import Exchange

        return Exchange(actor, site_url)

    # Not on Django's threads: the first calls would hold every one of them while the SDK is imported.
    exchange = await asyncio.to_thread(load)
    await exchange(scope, receive, send)
