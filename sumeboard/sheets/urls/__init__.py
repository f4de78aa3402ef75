from sumeboard.sheets.urls import making, running

urlpatterns = [*making.urlpatterns, *running.urlpatterns]
