from django.urls import path

from sumeboard.team.views import tokens

urlpatterns = [
    path("tokens/", tokens.index, name="tokens"),
    path("tokens/new/", tokens.new, name="new-token"),
    path("tokens/<int:token_id>/caps/", tokens.caps, name="token-caps"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="revoke-token"),
]
