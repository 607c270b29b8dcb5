"""Who is at the other end of a socket."""

from importlib import import_module
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import User
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.utils.translation import get_language_from_request

SIGNED_OUT = 4401


class Handshake:
    def __init__(self, scope: dict[str, Any]) -> None:
        self._request = ASGIRequest({**scope, "method": "GET"}, BytesIO())
        self.language = get_language_from_request(self._request)
        self.address: str = self._request.META.get("REMOTE_ADDR", "")

    def is_from_portal(self) -> bool:
        """A browser sends the portal's cookies on a socket that any page opens, even one on another port."""
        try:
            host = self._request.get_host()
        except DisallowedHost:
            return False
        origins = [f"http://{host}", f"https://{host}"] if not settings.SECURE_SSL_REDIRECT else []
        return self._request.headers.get("Origin") in [*origins, *settings.CSRF_TRUSTED_ORIGINS]

    def user(self) -> User | None:
        """Read afresh each time, since a socket outlives a sign-out, a new password and a last day at work."""
        key = self._request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        self._request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = auth.get_user(self._request)
        return user if isinstance(user, User) else None
