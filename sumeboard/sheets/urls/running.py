from django.urls import path

from sumeboard.sheets.actions.redo import Which
from sumeboard.sheets.views import batches, delivery, redo, takes

urlpatterns = [
    path("batches/", batches.batches, name="batches"),
    path("batches/refresh/", batches.refresh_batches, name="refresh-batches"),
    path("batches/<uuid:batch_id>/", batches.page, name="batch"),
    path("batches/<uuid:batch_id>/refresh/", batches.refresh, name="refresh-batch"),
    path("batches/<uuid:batch_id>/pause/", batches.pause, name="pause-batch"),
    path("batches/<uuid:batch_id>/resume/", batches.resume, name="resume-batch"),
    path("batches/<uuid:batch_id>/cancel/", batches.cancel, name="cancel-batch"),
    path("batches/<uuid:batch_id>/pick/", batches.pick_all, name="pick-batch"),
    path("batches/<uuid:batch_id>/retry/", redo.ask, {"which": Which.FAILED}, name="retry-batch"),
    path("batches/<uuid:batch_id>/redo/", redo.ask, {"which": Which.REJECTED}, name="redo-batch"),
    path("batches/<uuid:batch_id>/deliver/", delivery.page, name="deliver-batch"),
    path("batches/<uuid:batch_id>/takes/<uuid:job_id>/", takes.choose, name="batch-take"),
    path("batches/<uuid:batch_id>/takes/<uuid:job_id>/upload/", takes.upload, name="batch-take-upload"),
]
