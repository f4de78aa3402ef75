from sumeboard.library.urls import grid, items, uploads

urlpatterns = [*grid.urlpatterns, *items.urlpatterns, *uploads.urlpatterns]
