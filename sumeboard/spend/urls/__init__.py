from sumeboard.spend.urls import books, reports

urlpatterns = [*reports.urlpatterns, *books.urlpatterns]
