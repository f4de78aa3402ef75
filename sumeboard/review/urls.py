from django.urls import include, path, re_path

from sumeboard.review.views import feedback, guest_files, guests, links, sharing

through_a_link = [
    path("", guests.page, name="review"),
    path("name/", guests.introduce, name="review-name"),
    path("approve-rest/", guests.approve_rest, name="review-approve-rest"),
    path("finish/", guests.finish, name="review-finish"),
    path("<uuid:asset_id>/answer/", guests.answer, name="review-answer"),
    path("<uuid:asset_id>/file/", guest_files.file, name="review-file"),
    path("<uuid:asset_id>/thumbnail/", guest_files.file, {"thumbnail": True}, name="review-thumbnail"),
    path("<uuid:asset_id>/download/", guest_files.download, name="review-download"),
]

urlpatterns = [
    # All of /review/ may be published, so the team's own pages stay out of it.
    path("review/logo.png", guest_files.logo, name="review-logo"),
    path("review/static/<str:name>", guest_files.static_file, name="review-static"),
    re_path(r"^review/(?P<secret>[0-9a-f]{32})/", include(through_a_link)),
    re_path(r"^review/(?:[\s\S]*/)?$", guest_files.nothing),
    path("links/", links.listing, name="links"),
    path("links/share/", sharing.dialog, name="share"),
    path("links/new/", sharing.make, name="make-link"),
    path("links/<uuid:link_id>/", links.page, name="link"),
    path("links/<uuid:link_id>/edit/", links.edit, name="edit-link"),
    path("links/<uuid:link_id>/revoke/", links.revoke, name="revoke-link"),
    path("links/<uuid:link_id>/reply/<uuid:asset_id>/", feedback.reply, name="reply-to-client"),
    path("links/record/<uuid:asset_id>/", feedback.record, name="record-approval"),
    path("refresh/links/<uuid:link_id>/", links.refresh, name="refresh-link"),
]
