"""Every request that is timed, and every route that should have one."""

import re

from django.urls import URLResolver, get_resolver

from tests.benchmarks.cases import admin, api, pages, sharing, tools

# These read no table that grows with jobs.
NOT_TIMED = re.compile(
    r"None|account_|mfa_|sign-|forgot-|first-run|sso|openid_|admin-|invitation|person-|review-(logo|static)"
    r"|api:api-root|api:None"
)


def every_case(about):
    for module in (pages, api, sharing, admin, tools):
        yield from module.cases(about)


def routes():
    """Admin's are left out, because its cases are made from its own registry."""
    named = {name for name in _names(get_resolver()) if not (NOT_TIMED.match(name) or name.startswith("admin:"))}
    return named | tools.names()


def _names(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from _names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name}"
