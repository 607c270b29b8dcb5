"""The toolkit's endpoints for programs, narrowed to the authorization-code flow for one resource."""

import json
from collections.abc import Callable
from functools import wraps
from io import BytesIO
from typing import Annotated, Any

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.core.handlers.wsgi import WSGIRequest
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from oauth2_provider import views
from oauth2_provider.settings import oauth2_settings
from pydantic import BaseModel, Field, ValidationError, field_validator

from officeportal.accounts import ratelimit
from officeportal.accounts.oauth.addresses import is_safe_callback, mcp_url, sse_url

_REGISTRATIONS_A_MINUTE = 30

View = Callable[..., HttpResponse]


def _error(code: str, description: str, status: int = 400, **headers: str) -> HttpResponse:
    return JsonResponse({"error": code, "error_description": description}, status=status, headers=headers)


def _guarded(view: View, limit: Callable[[], int]) -> View:
    """Anyone may call these, and each call hashes a secret, so they are counted by address."""

    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        if seconds := ratelimit.seconds_over_limit(f"{request.path}:{request.META.get('REMOTE_ADDR')}", limit()):
            return _error("temporarily_unavailable", "Too many requests.", 429, **{"Retry-After": str(seconds)})
        if request.META.get("QUERY_STRING") or "%00" in request.POST.urlencode():
            return _error("invalid_request", "Send parameters in the body, with no NUL character.")
        return view(request)

    return guarded


class ResourceMetadata(views.OAuthProtectedResourceMetadataView):  # type: ignore[misc]
    def get_resource(self, request: HttpRequest) -> str:
        return mcp_url(request)


class SseResourceMetadata(ResourceMetadata):
    def get_resource(self, request: HttpRequest) -> str:
        if not settings.MCP_SESSIONS:
            raise Http404
        return sse_url(request)


class _Token(views.TokenView):  # type: ignore[misc]
    def post(self, request: HttpRequest) -> HttpResponse:
        if request.POST.get("grant_type") not in oauth2_settings.OAUTH2_GRANT_TYPES_SUPPORTED:
            return _error("unsupported_grant_type", "Use authorization_code or refresh_token.")
        try:
            response: HttpResponse = super().post(request)
        except ObjectDoesNotExist:
            # The slower of two requests that spend one code, or a refresh token that has just ended.
            return _error("invalid_grant", "It has been used already.")
        return response


class _Client(BaseModel):
    client_name: Annotated[str, Field(max_length=255, pattern=r"^[^\x00]*$")] = ""
    redirect_uris: Annotated[
        list[Annotated[str, Field(max_length=2000, pattern=r"^[!-~]+$")]], Field(min_length=1, max_length=20)
    ]
    grant_types: list[str] = ["authorization_code"]
    token_endpoint_auth_method: str = "client_secret_basic"

    @field_validator("redirect_uris")
    @classmethod
    def _are_safe(cls, callbacks: list[str]) -> list[str]:
        if not all(map(is_safe_callback, callbacks)):
            raise ValueError("http is allowed on loopback only")
        return callbacks

    @field_validator("grant_types")
    @classmethod
    def _keep_the_code_flow(cls, asked: list[str]) -> list[str]:
        if "authorization_code" not in asked:
            raise ValueError("only authorization_code and refresh_token are supported")
        return ["authorization_code"]


def _with_body(request: HttpRequest, body: bytes) -> HttpRequest:
    """A request to the same address. The toolkit takes a client's metadata from nowhere but the body."""
    environ = {"wsgi.input": BytesIO(body), "wsgi.url_scheme": request.scheme, "CONTENT_LENGTH": len(body)}
    checked = WSGIRequest(request.META | environ)
    checked.user = request.user
    return checked


class _Registration(views.DynamicClientRegistrationView):  # type: ignore[misc]
    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            client = _Client.model_validate_json(request.read(64 * 1024))
        except ValidationError as error:
            fault = error.errors()[0]
            code = "invalid_redirect_uri" if "redirect_uris" in fault["loc"] else "invalid_client_metadata"
            return _error(code, " ".join([*map(str, fault["loc"]), fault["msg"]]))
        response: HttpResponse = super().post(_with_body(request, client.model_dump_json().encode()))
        if response.status_code != 201:
            return response
        # RFC 7591 wants these beside a secret, and the toolkit leaves them out.
        added: dict[str, Any] = {"token_endpoint_auth_method": client.token_endpoint_auth_method}
        added |= {"response_types": ["code"], "client_secret_expires_at": 0}
        return JsonResponse(json.loads(response.content) | added, status=201, headers={"Cache-Control": "no-store"})


token = _guarded(_Token.as_view(), lambda: settings.RATE_LIMIT)
revoke = _guarded(views.RevokeTokenView.as_view(), lambda: settings.RATE_LIMIT)
register = _guarded(_Registration.as_view(), lambda: _REGISTRATIONS_A_MINUTE if settings.RATE_LIMIT else 0)
# No PUT: an app that people have let in must not change its name or its callback.
registration = views.DynamicClientRegistrationManagementView.as_view(http_method_names=["get", "delete"])
