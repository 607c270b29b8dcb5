from django.urls import include, path, re_path
from oauth2_provider.views import OAuthServerMetadataView

from officeportal.accounts.oauth import endpoints
from officeportal.accounts.oauth.consent import ConsentView
from officeportal.accounts.views import tokens

# The toolkit finds its endpoints by these names.
_toolkit = [
    path(".well-known/oauth-authorization-server", OAuthServerMetadataView.as_view(), name="oauth-server-metadata"),
    re_path(r"^\.well-known/oauth-protected-resource(?:/mcp/?)?$", endpoints.ResourceMetadata.as_view()),
    re_path(r"^\.well-known/oauth-protected-resource/sse/?$", endpoints.SseResourceMetadata.as_view()),
    path("oauth/authorize/", ConsentView.as_view(), name="authorize"),
    path("oauth/token/", endpoints.token, name="token"),
    path("oauth/revoke/", endpoints.revoke, name="revoke-token"),
    path("oauth/register/", endpoints.register, name="dcr-register"),
    path("oauth/register/<str:client_id>/", endpoints.registration, name="dcr-register-management"),
]
urlpatterns = [
    path("", include((_toolkit, "oauth2_provider"))),
    path("tokens/", tokens.show, name="tokens"),
    path("tokens/<int:key>/revoke/", tokens.revoke, name="revoke_token"),
    path("tokens/apps/<int:key>/disconnect/", tokens.disconnect, name="disconnect_app"),
]
