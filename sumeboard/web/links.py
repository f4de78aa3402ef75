from django.conf import settings
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme


def shareable(request: HttpRequest, path: str) -> str:
    """`path` as an address that someone else can open."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def if_ours(request: HttpRequest, url: str, *, otherwise: str) -> str:
    """Where the browser asked to return to, provided that it is a page of this site."""
    is_address = url.isprintable() and url.startswith(("/", "http://", "https://"))
    return url if is_address and url_has_allowed_host_and_scheme(url, request.get_host()) else otherwise
