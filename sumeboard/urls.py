from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("sumeboard.studio.urls")),
    path("", include("sumeboard.accounts.urls")),
    path("admin/", admin.site.urls),
]
