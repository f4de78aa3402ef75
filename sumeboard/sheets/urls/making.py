from django.urls import path

from sumeboard.sheets.views import making, making_checkout, making_pilot

urlpatterns = [
    path("batches/new/", making.new, name="batch-new"),
    path("batches/drafts/", making.start, name="batch-start"),
    path("batches/drafts/<uuid:version_id>/", making.draft, name="batch-draft"),
    path("batches/drafts/photos/", making.add_photos, name="batch-photos"),
    path("batches/drafts/<uuid:version_id>/revise/", making.revise, name="batch-revise"),
    path("batches/drafts/<uuid:version_id>/discard/", making.discard, name="batch-discard"),
    path("batches/drafts/<uuid:version_id>/confirm/", making_checkout.confirm, name="batch-confirm"),
    path("batches/drafts/<uuid:version_id>/pilot/", making_pilot.pilot, name="batch-pilot"),
    path("refresh/drafts/<uuid:version_id>/", making_pilot.refresh, name="refresh-draft"),
]
