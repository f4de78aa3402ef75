from django.urls import path

from sumeboard.team.views import audit, clients, projects

urlpatterns = [
    path("projects/", projects.index, name="projects"),
    path("projects/new/", projects.new, name="new-project"),
    path("projects/switch/", projects.switch, name="switch-project"),
    path("projects/<int:project_id>/", projects.page, name="project"),
    path("projects/<int:project_id>/archive/", projects.archive, {"archived": True}, name="archive-project"),
    path("projects/<int:project_id>/restore/", projects.archive, {"archived": False}, name="restore-project"),
    path("projects/<int:project_id>/members/", projects.set_member, name="set-member"),
    path("projects/<int:project_id>/members/<int:user_id>/remove/", projects.remove_member, name="remove-member"),
    path("clients/", clients.index, name="clients"),
    path("clients/new/", clients.edit, name="new-client"),
    path("clients/<int:client_id>/", clients.edit, name="client"),
    path("audit/", audit.page, name="audit"),
]
