from django.urls import path

from sumeboard.library.views import references, uploads

urlpatterns = [
    path("uploads/", uploads.upload, name="upload"),
    path("references/", references.picker, name="reference-picker"),
    path("references/drop/", references.drop, name="reference-drop"),
    path("references/pick/", references.pick, name="reference-pick"),
]
