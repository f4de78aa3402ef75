from django.urls import path, re_path

from sumeboard.library.views import culling, grid, tidying

urlpatterns = [
    re_path(r"^library/?$", grid.library, name="library"),
    path("refresh/library/", grid.refresh, name="refresh-library"),
    path("library/verdict/", culling.verdict, name="verdict"),
    path("library/collect/", culling.collect, name="collect"),
    path("library/collections/<int:collection_id>/remove/", culling.uncollect, name="uncollect"),
    path("library/collections/<int:collection_id>/", tidying.edit_collection, name="edit-collection"),
    path("library/trash/empty/<int:project_id>/", tidying.empty_trash, name="empty-trash"),
    path("library/trash/", culling.trash, name="trash"),
    path("library/restore/", culling.restore, name="restore"),
]
