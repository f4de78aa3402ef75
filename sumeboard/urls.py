from django.contrib import admin
from django.urls import include, path

from sumeboard.ops.views import healthz

handler500 = "sumeboard.web.middleware.server_error"

urlpatterns = [
    path("", include("sumeboard.studio.urls")),
    path("", include("sumeboard.accounts.urls")),
    path("", include("sumeboard.library.urls")),
    path("", include("sumeboard.sheets.urls")),
    path("", include("sumeboard.storyboards.urls")),
    path("", include("sumeboard.review.urls")),
    path("", include("sumeboard.spend.urls")),
    path("", include("sumeboard.team.urls")),
    path("", include("jobs.urls")),
    path("", include("sumeboard.agents.urls")),
    path("api/v1/", include("sumeboard.api.urls")),
    path("admin/", admin.site.urls),
    path("healthz", healthz, name="healthz"),
]
