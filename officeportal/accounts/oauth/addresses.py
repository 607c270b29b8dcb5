"""The addresses by which outside clients know this portal."""

import re

from django.conf import settings
from django.http import HttpRequest

_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


def base_url(request: HttpRequest) -> str:
    """Without a PUBLIC_URL, the address that the client used: it rejects metadata that names another."""
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def is_own_origin(origin: str) -> bool:
    origin = origin.lower()
    return origin == settings.PUBLIC_URL if settings.PUBLIC_URL else bool(_LOOPBACK.fullmatch(origin))
