from django.urls import path

from players.oauth import endpoints, pages

urlpatterns = [
    path(".well-known/oauth-authorization-server", endpoints.discovery),
    path("oauth/authorize", pages.authorize),
    path("oauth/device", pages.device),
    path("oauth/token", endpoints.token),
    path("oauth/device_authorization", endpoints.device_authorization),
    path("oauth/revoke", endpoints.revoke),
]
