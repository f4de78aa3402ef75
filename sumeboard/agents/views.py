from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from jobs.serving import serve
from sumeboard.accounts.rate_limit import RateLimited
from sumeboard.agents import callers, links, refusals
from sumeboard.web.handoff import HandOff
from sumeboard.web.problems import Problem


@csrf_exempt
def endpoint(request: HttpRequest) -> HttpResponse:
    """Django checks the host and the token, as for the JSON API. The event loop then speaks MCP."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    try:
        actor = callers.admit(
            secret if scheme.lower() == "bearer" else "",
            advice="Send a working token as “Authorization: Bearer <token>”.",
        )
    except callers.Unauthorized as problem:
        return _refuse(problem, {"WWW-Authenticate": "Bearer"})
    except RateLimited as problem:
        return _refuse(problem, {"Retry-After": str(problem.retry_after)})

    from sumeboard.agents.over_http import Exchange

    return HandOff(request, Exchange(actor, settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"))


@require_safe
def file(request: HttpRequest, signed: str) -> HttpResponse:
    return serve(request, links.follow(signed))


def _refuse(problem: Problem, headers: dict[str, str]) -> HttpResponse:
    return HttpResponse(refusals.as_json(problem), "application/json", problem.status, headers=headers)
