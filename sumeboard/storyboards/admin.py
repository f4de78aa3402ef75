from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from jobs.admin.filters import VisibleProjects
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.admin.base import RecordAdmin, RecordInline
from sumeboard.storyboards.actions.boards import delete_board
from sumeboard.storyboards.actions.scenes import remove_scene
from sumeboard.storyboards.models import Scene, Storyboard, Take


class Scenes(RecordInline):
    model = Scene
    fields = ["number", "caption", "prompt", "motion", "seconds"]
    show_change_link = True


class Takes(RecordInline):
    model = Take
    fields = ["kind", "item", "upload", "first_frame", "created_at"]


@admin.register(Storyboard)
class StoryboardAdmin(RecordAdmin[Storyboard]):
    list_display = ["name", "project", "user", "ratio", "created_at"]
    fields = ["name", "project", "user", "ratio", "style", "references", "batch", "created_at"]
    list_filter = [("project", VisibleProjects)]
    list_select_related = ["project", "user"]
    search_fields = ["name"]
    inlines = [Scenes]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Storyboard]:
        return Storyboard.objects.visible_to(Actor.of(request))

    @admin.action(description="Delete, and leave their stills and clips in the library")
    def remove(self, request: HttpRequest, queryset: QuerySet[Storyboard]) -> None:
        self.apply(request, queryset, lambda actor, board: delete_board(actor, board.uuid))


@admin.register(Scene)
class SceneAdmin(RecordAdmin[Scene]):
    list_display = ["__str__", "board", "caption", "seconds"]
    fields = ["board", "number", "caption", "prompt", "motion", "seconds"]
    list_filter = [("board__project", VisibleProjects)]
    list_select_related = ["board"]
    ordering = ["-board", "number"]
    search_fields = ["board__name", "caption", "prompt"]
    inlines = [Takes]
    actions = ["remove"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Scene]:
        return Scene.objects.visible_to(Actor.of(request))

    @admin.action(description="Remove, and leave their stills and clips in the library")
    def remove(self, request: HttpRequest, queryset: QuerySet[Scene]) -> None:
        self.apply(request, queryset, lambda actor, scene: remove_scene(actor, scene.board.uuid, scene.uuid))
