from django.urls import path

from sumeboard.sheets.views.making import checkout, drafts, pilot

urlpatterns = [
    path("batches/new/", drafts.new, name="batch-new"),
    path("batches/drafts/", drafts.start, name="batch-start"),
    path("batches/drafts/<uuid:version_id>/", drafts.draft, name="batch-draft"),
    path("batches/drafts/photos/", drafts.add_photos, name="batch-photos"),
    path("batches/drafts/<uuid:version_id>/revise/", drafts.revise, name="batch-revise"),
    path("batches/drafts/<uuid:version_id>/discard/", drafts.discard, name="batch-discard"),
    path("batches/drafts/<uuid:version_id>/confirm/", checkout.confirm, name="batch-confirm"),
    path("batches/drafts/<uuid:version_id>/pilot/", pilot.pilot, name="batch-pilot"),
    path("refresh/drafts/<uuid:version_id>/", pilot.refresh, name="refresh-draft"),
]
