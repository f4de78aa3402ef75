from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest

from sumeboard.studio.banners import banners
from sumeboard.web.live import Region


@dataclass
class Site:
    """What the shell around every page shows. Nothing is read until a template asks, so fragments pay nothing."""

    request: HttpRequest

    @property
    def sandbox(self) -> bool:
        return settings.SUME_SANDBOX

    @property
    def banners(self) -> Region:
        return banners(self.request)


def site(request: HttpRequest) -> dict[str, Site]:
    return {"site": Site(request)}
