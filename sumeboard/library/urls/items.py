from django.urls import path

from sumeboard.library.conversion import Format
from sumeboard.library.views import comments, compare, downloads, item

urlpatterns = [
    path("library/<uuid:asset_id>/", item.page, name="item"),
    path("library/<uuid:asset_id>/png/", downloads.converted, {"format": Format.PNG}, name="download-png"),
    path("library/<uuid:asset_id>/jpeg/", downloads.converted, {"format": Format.JPEG}, name="download-jpeg"),
    path("library/<uuid:asset_id>/comments/", comments.add, name="comment"),
    path("library/comments/<int:comment_id>/delete/", comments.delete, name="comment-delete"),
    path("library/compare/", compare.page, name="compare"),
    path("library/zip/", downloads.archive, name="zip"),
    path("refresh/library/<uuid:asset_id>/", item.refresh, name="refresh-item"),
    path("refresh/library/compare/", compare.refresh, name="refresh-compare"),
]
