from allauth.socialaccount.providers.openid_connect.views import callback
from django.urls import path

from sumeboard.team.views import invitations, people, sso

urlpatterns = [
    path("people/", people.roster, name="people"),
    path("people/<int:user_id>/", people.person, name="person"),
    path("people/<int:user_id>/cap/", people.cap, name="person-cap"),
    path("people/<int:user_id>/deactivate/", people.deactivate, name="person-deactivate"),
    path("people/<int:user_id>/reactivate/", people.reactivate, name="person-reactivate"),
    path("people/<int:user_id>/reset-link/", people.reset_link, name="person-reset-link"),
    path("people/<int:user_id>/two-factor-off/", people.turn_off_two_factor, name="person-two-factor-off"),
    path("people/invite/", invitations.invite, name="invite"),
    path("people/invitations/<int:invitation_id>/revoke/", invitations.revoke, name="invitation-revoke"),
    path("join/<str:secret>/", invitations.accept, name="invitation"),
    path("sso/", sso.sign_in, name="sso"),
    path("sso/connect/", sso.connect, name="sso-connect"),
    path("sso/disconnect/", sso.disconnect, name="sso-disconnect"),
    path("sso/callback/", callback, sso.PROVIDER, name="openid_connect_callback"),
]
