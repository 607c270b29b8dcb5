"""The page on which a person lets an app in."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, QueryDict
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.views import AuthorizationView
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import AccessDeniedError, CustomOAuth2Error

from officeportal.accounts import revocation
from officeportal.accounts.oauth.addresses import base_url, mcp_url, names_resource
from officeportal.core.adminbase import actor_of
from officeportal.core.errors import PortalError

_UNDERSTOOD = (
    *("client_id", "redirect_uri", "response_type", "scope", "state"),
    *("code_challenge", "code_challenge_method", "resource"),
)


@method_decorator(never_cache, name="dispatch")
class ConsentView(AuthorizationView):  # type: ignore[misc]
    template_name = "accounts/consent.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # The answer is checked as the question was. Other parameters, one of which skips the question, are dropped.
        asked = request.POST if request.method == "POST" else request.GET
        query = QueryDict(mutable=True)
        for name in _UNDERSTOOD:
            query.setlist(name, [value for value in asked.getlist(name) if value])
        if not query.getlist("resource"):
            query["resource"] = mcp_url(request)
        request.META["QUERY_STRING"] = query.urlencode()
        if "%00" in request.META["QUERY_STRING"]:
            return HttpResponseBadRequest()
        self.answer = {name for name in ("allow", "allow_reading") if name in request.POST}
        request.GET, request.POST = QueryDict(query.urlencode()), QueryDict()
        response: HttpResponse = super().dispatch(request, *args, **kwargs)
        return response

    def validate_authorization_request(self, request: HttpRequest) -> tuple[list[str], dict[str, Any]]:
        scopes, credentials = super().validate_authorization_request(request)
        if not names_resource(request.GET.getlist("resource"), mcp_url(request)):
            description = f"The only resource here is {mcp_url(request)}."
            raise OAuthToolkitError(CustomOAuth2Error("invalid_target", description, request=credentials["request"]))
        return scopes, credentials

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        callback = urlsplit(kwargs["redirect_uri"])
        destination = callback.hostname if callback.scheme in ("http", "https") else f"{callback.scheme}://"
        return kwargs | {"destination": destination, "asked": self.request.GET.items()}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            scopes, credentials = self.validate_authorization_request(request)
            if not self.answer:
                raise OAuthToolkitError(AccessDeniedError(request=credentials["request"]))
            granted = " ".join(scopes) if "allow" in self.answer else "read"
            credentials["resource"] = request.GET.getlist("resource")
            with revocation.while_signed_in(actor_of(request)):
                callback, *_rest = self.create_authorization_response(request, granted, credentials, allow=True)
        except PortalError:
            return redirect_to_login(request.get_full_path())
        except OAuthToolkitError as error:
            response: HttpResponse = self.error_response(error, None)
            return response
        return self.redirect(callback, None)

    def redirect(self, redirect_to: str, application: Any) -> HttpResponse:
        # Clients that are promised the issuer (RFC 9207) expect it beside an error too.
        if "iss" not in QueryDict(urlsplit(redirect_to).query):
            redirect_to = add_params_to_uri(redirect_to, [("iss", base_url(self.request))])
        response: HttpResponse = super().redirect(redirect_to, application)
        return response
