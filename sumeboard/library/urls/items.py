from django.urls import path

from sumeboard.library.views import compare, downloads, item

urlpatterns = [
    path("library/<uuid:asset_id>/", item.page, name="item"),
    path("library/compare/", compare.page, name="compare"),
    path("library/zip/", downloads.archive, name="zip"),
]
