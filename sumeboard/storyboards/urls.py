from django.urls import URLPattern, URLResolver, include, path

from sumeboard.storyboards.models import Kind
from sumeboard.storyboards.views import board, boards, making, scenes

of_a_scene = [
    path("", scenes.page, name="scene"),
    path("refresh/", scenes.refresh, name="refresh-scene"),
    path("change/", scenes.change, name="change-scene"),
    path("remove/", scenes.remove, name="remove-scene"),
    path("upload/", scenes.upload, name="upload-still"),
    path("redo/", making.redo, name="redo-scene"),
]
of_a_board: list[URLPattern | URLResolver] = [
    path("", board.page, name="storyboard"),
    path("refresh/", board.refresh, name="refresh-storyboard"),
    path("settings/", boards.settings, name="edit-storyboard"),
    path("delete/", boards.delete, name="delete-storyboard"),
    path("stills/", making.order, {"kind": Kind.STILL}, name="generate-stills"),
    path("clips/", making.order, {"kind": Kind.CLIP}, name="animate-approved"),
    path("play/", board.play, name="play-storyboard"),
    path("print/", board.paper, name="print-storyboard"),
    path("zip/", board.archive, name="download-storyboard"),
    path("scenes/", scenes.add, name="add-scenes"),
    path("scenes/<uuid:scene_id>/", include(of_a_scene)),
]
urlpatterns = [
    path("storyboards/", boards.listing, name="storyboards"),
    path("storyboards/new/", boards.new, name="new-storyboard"),
    path("storyboards/<uuid:board_id>/", include(of_a_board)),
]
