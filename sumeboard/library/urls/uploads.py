from django.urls import path

from sumeboard.library.views import uploads

urlpatterns = [
    path("uploads/", uploads.upload, name="upload"),
]
