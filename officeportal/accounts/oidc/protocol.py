"""The OpenID Connect exchange, by django-allauth. It learns who someone is at the provider, and stores nothing."""

import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from allauth.socialaccount.models import SocialAccount, SocialApp, SocialLogin
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from requests import HTTPError, JSONDecodeError, RequestException

from officeportal.accounts.identities.links import OutsideAccount
from officeportal.accounts.models import OutsideIdentity
from officeportal.accounts.oauth.addresses import base_url, is_safe_callback
from officeportal.core.errors import PortalError
from officeportal.core.text import storable
from officeportal.core.threads import release_connection

logger = logging.getLogger(__name__)

# Only these are logged of a provider's error, since the rest may quote a code or the secret.
_ERROR_CODES = re.compile(
    r"invalid_(?:client|grant|request|scope)|unauthorized_client|unsupported_(?:grant|response)_type|server_error"
    r"|temporarily_unavailable"
)
_LONGEST_SUBJECT = 255


class SignInAttempt(NamedTuple):
    """What the session keeps while the browser is at the provider."""

    destination: str
    # The user who is linking their account. None is a sign-in.
    linker: int | None
    nonce: str
    verifier: str


class _Unacceptable(Exception):
    """An answer that fails a check. The text is our own, and safe to log."""


def _error_code(text: str) -> str:
    return found[0] if (found := _ERROR_CODES.search(text)) else "no known error code"


def _refusal(cause: str) -> PortalError:
    logger.warning("Company sign-in failed: %s", cause)
    return PortalError(_("Company sign-in failed. Use your password, and tell an administrator if it happens again."))


@contextmanager
def _asking(step: str) -> Iterator[None]:
    # People who wait for a slow provider must not use up the pool that passwords need.
    release_connection()
    try:
        yield
    except _Unacceptable as error:
        raise _refusal(f"{step}: {error}") from None
    except OAuth2Error as error:
        cause = type(error.__cause__).__name__ if error.__cause__ else _error_code(str(error))
        raise _refusal(f"{step}: {cause}") from None
    except JSONDecodeError:
        raise _refusal(f"{step}: the answer is not JSON") from None
    except RequestException as error:
        status = error.response.status_code if isinstance(error, HTTPError) and error.response is not None else ""
        logger.warning("Company sign-in is not available: %s: %s %s", step, type(error).__name__, status)
        raise PortalError(_("Company sign-in does not answer. Use your password, or try again later.")) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # allauth takes the shape of each answer on trust.
        raise _refusal(f"{step}: the answer is malformed ({type(error).__name__})") from None


class _Adapter(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def __init__(self, provider: "_Provider") -> None:
        super().__init__(provider.request, provider.sub_id)
        self._provider = provider

    def get_provider(self) -> "_Provider":
        return self._provider

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return base_url(request) + reverse("company_callback")

    @cached_property
    def openid_config(self) -> dict[str, Any]:
        config: dict[str, Any] = super().openid_config
        # allauth compares a token's issuer with this document only.
        if config["issuer"].rstrip("/") != settings.OIDC_ISSUER:
            raise _Unacceptable(f"the provider calls itself {config['issuer'][:200]!r}, which is not OIDC_ISSUER")
        # It is TLS, not the signature, that vouches for a token which is fetched directly (OIDC Core 3.1.3.7).
        addresses = [config["authorization_endpoint"], config["token_endpoint"], config.get("userinfo_endpoint", "")]
        if not all(map(is_safe_callback, addresses)):
            raise _Unacceptable("the provider names an address without https")
        # The standard's default, which allauth lacks.
        return {"token_endpoint_auth_methods_supported": ["client_secret_basic"]} | config


class _Provider(OpenIDConnectProvider):  # type: ignore[misc]
    def __init__(self, request: HttpRequest) -> None:
        app = SocialApp(
            provider=self.id,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings={
                "server_url": settings.OIDC_ISSUER,
                "scope": settings.OIDC_SCOPES,
                "oauth_pkce_enabled": True,
                "fetch_userinfo": False,
            },
        )
        super().__init__(request, app)
        self.adapter = _Adapter(self)

    def get_oauth2_adapter(self, request: HttpRequest) -> _Adapter:
        return self.adapter

    def sociallogin_from_response(self, request: HttpRequest, response: dict[str, Any]) -> SocialLogin:
        """The claims alone. allauth would make a user and addresses of them."""
        return SocialLogin(account=SocialAccount(extra_data=response))


def begin(request: HttpRequest, destination: str, linker: int | None = None) -> HttpResponse:
    """The redirect to the provider."""
    nonce = secrets.token_urlsafe()
    # On a shared computer, the provider may still remember someone else.
    parameters = {"nonce": nonce} | ({"prompt": "login"} if linker else {})
    with _asking("discovery"):
        response: HttpResponse = _Provider(request).redirect(
            request, "login", destination, {"linker": linker, "nonce": nonce}, auth_params=parameters
        )
    return response


def _require_allowed(request: HttpRequest) -> None:
    if request.GET.get("error") == "access_denied":
        raise PortalError(_("Company sign-in was cancelled, or your company account may not use the portal."))


def take_attempt(request: HttpRequest) -> SignInAttempt:
    """The one that the callback's `state` names. It works once, for ten minutes, in the session that began it."""
    try:
        state = _Provider(request).unstash_redirect_state(request, request.GET.get("state", ""))
    except PermissionDenied:
        # Some providers leave the state out of a no.
        _require_allowed(request)
        raise PortalError(_("This company sign-in has expired, or began in another browser. Try again.")) from None
    return SignInAttempt(state["next"], verifier=state["pkce_code_verifier"], **state["data"])


class ProviderAnswer:
    """Redeems the callback's code, and checks the ID token."""

    def __init__(self, request: HttpRequest, attempt: SignInAttempt) -> None:
        _require_allowed(request)
        if "error" in request.GET or not request.GET.get("code"):
            raise _refusal(f"authorization: {_error_code(request.GET.get('error', ''))}")
        self._provider = provider = _Provider(request)
        with _asking("discovery"):
            client = provider.adapter.get_client(request, provider.app)
        with _asking("token"):
            tokens = provider.adapter.get_access_token_data(request, provider.app, client, attempt.verifier)
            self._token = provider.adapter.parse_token(tokens)
            if not tokens.get("id_token"):
                raise _Unacceptable("there is no ID token")
            self._claims = self._read("id_token", tokens)
            self._check(attempt)
        self.account = OutsideAccount(OutsideIdentity.Provider.OIDC, settings.OIDC_ISSUER, self._claims["sub"])

    def _read(self, source: str, tokens: dict[str, Any]) -> dict[str, Any]:
        """allauth checks an ID token's issuer, audience and expiry. Given none, it fetches userinfo."""
        provider = self._provider
        login = provider.adapter.complete_login(provider.request, provider.app, self._token, response=tokens)
        claims: dict[str, Any] = login.account.extra_data[source]
        return claims

    def _check(self, attempt: SignInAttempt) -> None:
        subject = self._claims.get("sub")
        checks = {
            "sub": isinstance(subject, str) and 0 < len(subject) <= _LONGEST_SUBJECT and storable(subject) == subject,
            "exp": "exp" in self._claims,
            "nonce": self._claims.get("nonce") == attempt.nonce,
            "azp": self._claims.get("azp", settings.OIDC_CLIENT_ID) == settings.OIDC_CLIENT_ID,
        }
        if failed := [name for name, passes in checks.items() if not passes]:
            raise _Unacceptable(f"the ID token's {failed[0]} is missing or wrong")

    def claim(self, name: str) -> object:
        """From the ID token or, failing that, from userinfo."""
        if name in self._claims or not self._provider.adapter.openid_config.get("userinfo_endpoint"):
            return self._claims.get(name)
        with _asking("userinfo"):
            claims = self._read("userinfo", {})
            if claims.get("sub") != self.account.subject:
                raise _Unacceptable("it is about another sub than the ID token")
        return claims.get(name)
