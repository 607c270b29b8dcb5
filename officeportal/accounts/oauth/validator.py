import re
import secrets
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.http.request import validate_host
from django.utils import timezone
from oauth2_provider.cimd import is_cimd_client_id
from oauth2_provider.models import AccessToken, RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauth2_provider.settings import oauth2_settings
from oauthlib.oauth2 import InvalidRequestError

from officeportal.accounts.oauth.addresses import is_safe_callback
from officeportal.accounts.revocation import lock_account
from officeportal.accounts.tokens import digest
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

    @transaction.atomic
    def validate_refresh_token(self, refresh_token: str, client: Any, request: Any) -> bool:
        # Locked, or another window could spend it between this look and the toolkit's, which would see a replay.
        stored = RefreshToken.objects.select_for_update().filter(token_checksum=digest(refresh_token)).first()
        if stored and _is_in_grace(stored):
            request.user, request.refresh_token, request.refresh_token_instance = stored.user, refresh_token, stored
            is_valid = stored.application == client
        else:
            is_valid = super().validate_refresh_token(refresh_token, client, request)
        return bool(is_valid) and access.can_sign_in(request.user)

    @transaction.atomic
    def save_bearer_token(self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any) -> None:
        """A refresh token that has ended since its check gives DoesNotExist, which the token view answers."""
        lock_account(request.user)
        if checked := getattr(request, "refresh_token_instance", None):
            spent = RefreshToken.objects.select_for_update().get(pk=checked.pk)
            if spent.revoked:
                if not _is_in_grace(spent):
                    raise RefreshToken.DoesNotExist
                # The toolkit's own grace repeats the first answer, of which only hashes are stored. It gets a
                # stand-in to rotate instead, so each window has its own pair, and a late replay still ends both.
                request.refresh_token_instance = RefreshToken.objects.create(
                    user=spent.user,
                    application=spent.application,
                    token_family=spent.token_family,
                    resource=spent.resource,
                    token_checksum=secrets.token_hex(32),
                )
        super().save_bearer_token(token, request, *args, **kwargs)

    def revoke_token(self, token: str, token_type_hint: str | None, request: Any, *args: Any, **kwargs: Any) -> None:
        """An app that signs out ends the pairs of its other windows too."""
        named = Q(token_checksum=digest(token)) | Q(access_token__token_checksum=digest(token))
        for each in RefreshToken.objects.filter(named, application=request.client):
            RefreshToken.revoke_family(each.token_family)
        super().revoke_token(token, token_type_hint, request, *args, **kwargs)


def _is_in_grace(token: RefreshToken) -> bool:
    """Spent a moment ago, for a pair that is still in use. One that was revoked has no such successor."""
    return (
        token.revoked is not None
        and timezone.now() - token.revoked < settings.OAUTH_REFRESH_GRACE
        and AccessToken.objects.filter(source_refresh_token=token).exists()
    )
