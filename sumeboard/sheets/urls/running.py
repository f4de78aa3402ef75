from django.urls import path

from sumeboard.sheets.views import batches

urlpatterns = [
    path("batches/", batches.batches, name="batches"),
    path("batches/<uuid:batch_id>/", batches.page, name="batch"),
]
