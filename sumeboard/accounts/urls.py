from django.contrib.auth.views import LogoutView
from django.urls import path

from sumeboard.accounts import views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    path("first-run/<str:secret>/", views.set_up, name="first-run"),
]
