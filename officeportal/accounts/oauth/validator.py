import re
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.http.request import validate_host
from oauth2_provider.cimd import is_cimd_client_id
from oauth2_provider.models import RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauth2_provider.settings import oauth2_settings
from oauthlib.oauth2 import InvalidRequestError

from officeportal.accounts.oauth.addresses import is_safe_callback
from officeportal.company import access

_S256_CHALLENGE = re.compile(r"[\w-]{43}", re.ASCII)


class Validator(OAuth2Validator):  # type: ignore[misc]
    """The toolkit's checks and the portal's own. Each `request` here is oauthlib's."""

    def validate_client_id(self, client_id: str, request: Any, *args: Any, **kwargs: Any) -> bool:
        # The toolkit keeps serving a stored metadata document after its host is taken off the list.
        listed = oauth2_settings.CIMD_ALLOWED_HOSTS
        try:
            if is_cimd_client_id(client_id) and not validate_host(urlsplit(client_id).hostname or "", listed):
                return False
        except ValueError:
            return False
        return bool(super().validate_client_id(client_id, request, *args, **kwargs))

    def validate_redirect_uri(self, client_id: str, redirect_uri: str, request: Any, *args: Any, **kwargs: Any) -> bool:
        try:
            return is_safe_callback(redirect_uri) and request.client.redirect_uri_allowed(redirect_uri)
        except ValueError:
            return False

    def validate_scopes(self, client_id: str, scopes: list[str], client: Any, request: Any) -> bool:
        """The last check of a request for consent. The toolkit would refuse plain PKCE only after asking."""
        if request.code_challenge_method != "S256" or not _S256_CHALLENGE.fullmatch(request.code_challenge):
            raise InvalidRequestError("Send a code_challenge made with the S256 method.", request=request)
        return bool(super().validate_scopes(client_id, scopes, client, request))

    def validate_code(self, client_id: str, code: str, client: Any, request: Any) -> bool:
        return super().validate_code(client_id, code, client, request) and access.can_sign_in(request.user)

    def validate_refresh_token(self, refresh_token: str, client: Any, request: Any) -> bool:
        return super().validate_refresh_token(refresh_token, client, request) and access.can_sign_in(request.user)

    @transaction.atomic
    def save_bearer_token(self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any) -> None:
        # Two requests may both have found a refresh token unspent. The toolkit would give the slower a blank token;
        # here it gets DoesNotExist, which the token view answers as a spent grant.
        if spent := getattr(request, "refresh_token_instance", None):
            RefreshToken.objects.select_for_update().get(pk=spent.pk, revoked=None)
        super().save_bearer_token(token, request, *args, **kwargs)
