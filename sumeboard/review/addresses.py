"""Whether a client can get to this site."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings

PRIVATE_DOMAINS = (".local", ".localhost", ".localdomain", ".internal", ".lan", ".home", ".home.arpa", ".corp", ".test")


def why_unreachable() -> str:
    """Why a client could not open a link, judged by the name alone. Empty if they may well."""
    if not (host := urlsplit(settings.PUBLIC_URL).hostname):
        return "SUMEBOARD_PUBLIC_URL is not set."
    return f"SUMEBOARD_PUBLIC_URL is {settings.PUBLIC_URL}, a private address." if _is_private(host) else ""


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        name = host.removesuffix(".")
        return "." not in name or name.endswith(PRIVATE_DOMAINS)
