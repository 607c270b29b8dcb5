from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from officeportal.accounts.credentials import bearer_of, personal_credential


class BearerMiddleware(MiddlewareMixin):
    """Lets a token open the views marked `session_or_token`. A browser with neither is sent to sign in."""

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> HttpResponse | None:
        if not getattr(view, "accepts_token", False):
            return None
        if (secret := bearer_of(request)) is None:
            if request.user.is_authenticated or "text/html" in request.headers.get("Accept", ""):
                return None
            cause = _("Sign in, or send a bearer token.")
        elif credential := personal_credential(secret):
            request.user = credential.user
            return None
        else:
            cause = _("The token is wrong, has expired or was revoked.")
        return JsonResponse({"detail": cause}, status=401, headers={"WWW-Authenticate": "Bearer"})
