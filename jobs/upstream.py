"""The Sume that this site is configured to use."""

import os
from functools import cache
from typing import TYPE_CHECKING

import httpx
from django.conf import settings

from jobs.sume import Sume
from jobs.sume.media import MediaHost

if TYPE_CHECKING:
    from jobs.sume.hosted_wait import HostedWait

# How long someone at a page or the API waits for Sume.
PATIENCE_SECONDS = 10


@cache
def http() -> httpx.Client:
    return httpx.Client(
        headers={"User-Agent": "Sumeboard"},
        # A connection that Sume has just closed would leave a send unsettled, so idle ones go early.
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=3),
        # No proxy can reach a Sume on this machine's loopback.
        trust_env=settings.SUME_API_BASE_URL.startswith("https:"),
    )


os.register_at_fork(after_in_child=http.cache_clear)


def sume() -> Sume:
    return Sume(settings.SUME_API_BASE_URL, settings.SUME_API_KEY, http())


def hosted_wait() -> "HostedWait":
    from jobs.sume.hosted_wait import HostedWait  # Slow to import, and most sites never use it.

    return HostedWait(settings.SUME_MCP_URL, settings.SUME_API_KEY)


def media_host() -> MediaHost:
    return MediaHost(settings.SUME_API_BASE_URL, http())
