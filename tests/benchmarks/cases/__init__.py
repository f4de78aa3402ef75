"""Every request that is timed, and every route that should have one."""

import re
from collections import defaultdict

from django.urls import URLResolver, get_resolver

from tests.benchmarks.cases import admin, api, pages, recovery, sharing, tools

NOT_TIMED = {
    r"account_|mfa_|sign-|forgot-|first-run|sso|openid_|admin-|invitation": "Signing in and joining read no work",
    r"review-(logo|static)|api:api-root": "The same for every studio",
}


def every_case(about):
    for module in (pages, api, sharing, recovery, admin, tools):
        yield from module.cases(about)


def routes_besides(asked):
    """By why they are not timed. Admin's are left out, because its cases are made from its own registry."""
    named = {name for name in _names(get_resolver()) if not name.startswith("admin:")}
    routes = defaultdict(list)
    for route in sorted((named | tools.names()) - asked):
        reasons = (f"Not timed. {why}" for pattern, why in NOT_TIMED.items() if re.match(pattern, route))
        routes[next(reasons, "Routes with no case")].append(route)
    return routes


def _names(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from _names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        elif pattern.name:
            yield f"{prefix}{pattern.name}"
