from django.urls import path

from sumeboard.agents import views

urlpatterns = [
    path("mcp", views.endpoint, name="mcp"),
    path("mcp/files/<signed>", views.file, name="agent-file"),
]
