from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse

from sumeboard import shell
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role
from sumeboard.accounts.switcher import current_project
from sumeboard.web.live import Region


@dataclass(frozen=True)
class Link:
    url_name: str
    label: str
    icon: str = ""

    @property
    def url(self) -> str:
        return reverse(self.url_name)

    def leads_towards(self, path: str) -> bool:
        return path == self.url or (self.url != "/" and path.startswith(self.url))


@dataclass
class Site:
    """What the shell around every page shows. Nothing is read until a template asks, so fragments pay nothing."""

    request: HttpRequest

    @property
    def banners(self) -> Region:
        return shell.banners(self.request)

    @property
    def unread(self) -> Region:
        return shell.unread(self.request)

    @cached_property
    def project(self) -> Project | None:
        return current_project(self._actor)

    @cached_property
    def projects(self) -> list[Project]:
        """What the switcher offers."""
        in_use = Q(archived_at=None) | Q(pk=self.project.pk if self.project else 0)
        return list(self._actor.projects().filter(in_use).select_related("client"))

    @cached_property
    def nav(self) -> list[Link]:
        has_project = self.project is not None
        return _usable(
            (Link("create", "Create"), has_project),
            (Link("library", "Library"), has_project),
            (Link("batches", "Batches"), has_project),
            (Link("storyboards", "Storyboards"), has_project),
            (Link("spend", "Spend"), has_project or self._actor.sees_all_money),
        )

    @cached_property
    def menu(self) -> list[Link]:
        actor, is_staff = self._actor, self._actor.user.is_staff
        return _usable(
            (Link("people", "People", "people"), actor.is_administrator or actor.projects(Role.MANAGER).exists()),
            (Link("projects", "Projects", "folder"), True),
            (Link("links", "Links", "link"), self.project is not None),
            (Link("tokens", "Tokens", "key"), True),
            (Link("security", "Security", "shield"), True),
            (Link("audit", "Audit log", "history"), actor.oversees_anything()),
            (Link("admin:jobs_cataloguemodel_changelist", "Models", "image"), actor.is_administrator and is_staff),
            (Link("admin:jobs_workspace_changelist", "Health", "check"), actor.is_administrator and is_staff),
            (Link("admin:index", "Administration", "settings"), is_staff),
        )

    @cached_property
    def section(self) -> Link | None:
        """The part of the site that this page is in. Switching project returns to its top."""
        links = [*self.nav, *self.menu, Link("inbox", "Inbox")]
        return next((link for link in links if link.leads_towards(self.request.path)), None)

    @property
    def _actor(self) -> Actor:
        return Actor.of(self.request)


def _usable(*links: tuple[Link, bool]) -> list[Link]:
    return [link for link, may_use in links if may_use]


def site(request: HttpRequest) -> dict[str, Site]:
    return {"site": Site(request)}
