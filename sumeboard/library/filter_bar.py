"""What the Library page offers to filter by: the menus above the grid and the shelves beside it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils.http import urlencode

from jobs.models import Asset, CatalogueModel, Job
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, Role, User
from sumeboard.library.filters import ALL_PROJECTS, FileStatus, Filters, JobStatus, Kind, Verdict
from sumeboard.library.grid import part
from sumeboard.library.models import Collection
from sumeboard.web.live import Region


class Menu(NamedTuple):
    name: str
    options: Sequence[tuple[str, str]]
    value: str


class Shelf(NamedTuple):
    name: str
    icon: str
    query: str
    is_current: bool


class FilterBar:
    """Takes filters that are `pinned`."""

    def __init__(self, actor: Actor, filters: Filters) -> None:
        self.actor, self.chosen = actor, filters.chosen
        self.project_id = filters.project_id(actor)
        self.projects = actor.projects().filter(pk=self.project_id) if self.project_id else actor.projects()
        self.collections = list(Collection.objects.filter(project__in=self.projects).select_related("project"))
        self.collection = next((each for each in self.collections if each.pk == self.chosen.get("collection")), None)

    def project(self) -> Project | None:
        return self.projects.first() if self.project_id else None

    def may_cull(self) -> bool:
        return self.projects.visible_to(self.actor, Role.CREATOR).exists()

    def may_empty_trash(self) -> bool:
        return self.project_id is not None and self.actor.has(Role.MANAGER, self.project_id)

    def has_other_projects(self) -> bool:
        return self.actor.projects().exclude(pk__in=self.projects).exists()

    def is_narrowed(self) -> bool:
        return self.chosen != self._place()

    def cleared(self) -> str:
        return urlencode(self._place())

    def menus(self) -> list[Menu]:
        people = User.objects.filter(self._any_in_view(Asset.objects.filter(user=OuterRef("pk"))))
        models = CatalogueModel.objects.filter(self._any_in_view(Job.objects.filter(model=OuterRef("pk"))))
        projects = [(str(project.pk), project.name) for project in self.actor.projects()]
        menus = [
            self._menu("person", [(person.username, str(person)) for person in people.order_by("username")]),
            self._menu("model", list(models.values_list("pk", "name"))),
            self._menu("kind", Kind.choices),
            self._menu("status", [*FileStatus.choices, *JobStatus.choices]),
            self._menu("verdict", Verdict.choices),
        ]
        if len(projects) > 1:
            everywhere = (ALL_PROJECTS, "All projects")
            menus.insert(0, Menu("project", [everywhere, *projects], str(self.project_id or ALL_PROJECTS)))
        return menus

    def shelves(self) -> Region:
        usual = [
            self._shelf("Everything", "grid"),
            self._shelf("Picks", "pick", verdict=Verdict.PICKED.value),
            self._shelf("Uploads", "upload", kind=Kind.UPLOAD.value),
            self._shelf("Trash", "trash", status=FileStatus.TRASHED.value),
        ]
        collections = [
            self._shelf(f"{each}" if self.project_id else f"{each} · {each.project}", "collection", collection=each.pk)
            for each in self.collections
        ]
        names = sorted({collection.name for collection in self.collections})
        return part("shelves", usual=usual, collections=collections, names=names)

    def _any_in_view(self, work: QuerySet[Asset] | QuerySet[Job]) -> IsNull:
        # For EXISTS, PostgreSQL would read all the work in place of one piece for each row.
        first = work.filter(project__in=self.projects).order_by("project").values("project")[:1]
        return IsNull(Subquery(first), False)

    def _menu(self, name: str, options: Sequence[tuple[str, str]]) -> Menu:
        value = self.chosen.get(name, "")
        # A link may name someone with nothing here, and the menu must still say why the grid is empty.
        unlisted = [(value, value)] if value and value not in dict(options) else []
        return Menu(name, [("", f"Any {name}"), *options, *unlisted], value)

    def _shelf(self, name: str, icon: str, **filters: str | int) -> Shelf:
        filters["project"] = self.chosen["project"]
        return Shelf(name, icon, urlencode(filters), is_current=filters == self.chosen)

    def _place(self) -> dict[str, str | int]:
        """Where the person is, as opposed to what they are looking for there."""
        return {
            name: value
            for name, value in self.chosen.items()
            if name in ("project", "collection") or (name, value) == ("status", FileStatus.TRASHED)
        }
