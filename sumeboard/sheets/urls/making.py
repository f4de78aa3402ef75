from django.urls import path

from sumeboard.sheets.views import making

urlpatterns = [
    path("batches/new/", making.new, name="batch-new"),
    path("batches/drafts/<uuid:version_id>/", making.draft, name="batch-draft"),
]
