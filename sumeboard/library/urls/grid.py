from django.urls import path

from sumeboard.library.views import culling, grid

urlpatterns = [
    path("library", grid.library, name="library"),
    path("library/verdict/", culling.verdict, name="verdict"),
    path("library/collect/", culling.collect, name="collect"),
    path("library/collections/<int:collection_id>/remove/", culling.uncollect, name="uncollect"),
    path("library/trash/", culling.trash, name="trash"),
    path("library/restore/", culling.restore, name="restore"),
]
