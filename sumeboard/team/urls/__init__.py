from sumeboard.team.urls import inbox, people, projects, tokens

urlpatterns = [*people.urlpatterns, *projects.urlpatterns, *tokens.urlpatterns, *inbox.urlpatterns]
