from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest


@dataclass
class Site:
    """What the shell around every page shows. Nothing is read until a template asks, so fragments pay nothing."""

    request: HttpRequest

    @property
    def sandbox(self) -> bool:
        return settings.SUME_SANDBOX


def site(request: HttpRequest) -> dict[str, Site]:
    return {"site": Site(request)}
