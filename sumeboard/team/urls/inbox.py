from django.urls import path

from sumeboard.team.views import inbox

urlpatterns = [
    path("inbox/", inbox.page, name="inbox"),
    path("inbox/<int:notice_id>/open/", inbox.open_notice, name="open-notice"),
    path("inbox/<int:notice_id>/read/", inbox.read, name="read-notice"),
    path("inbox/read-to/<int:newest_id>/", inbox.read_all, name="read-all"),
    path("refresh/inbox/", inbox.refresh, name="refresh-inbox"),
]
