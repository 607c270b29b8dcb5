"""The addresses by which outside clients know this portal."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

_LOOPBACK = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


def base_url(request: HttpRequest) -> str:
    """Without a PUBLIC_URL, the address that the client used: it rejects metadata that names another."""
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def is_own_origin(origin: str) -> bool:
    origin = origin.lower()
    return origin == settings.PUBLIC_URL if settings.PUBLIC_URL else bool(_LOOPBACK.fullmatch(origin))


def mcp_url(request: HttpRequest) -> str:
    return f"{base_url(request)}/mcp"


def sse_url(request: HttpRequest) -> str:
    return f"{base_url(request)}/sse"


def names_resource(named: list[str], resource: str) -> bool:
    """`/sse` is the same service as `/mcp`, but a client names the address that it was given."""
    addresses = {resource.lower()}
    if settings.MCP_SESSIONS:
        addresses.add(f"{resource.lower().removesuffix('/mcp')}/sse")
    return bool(named) and {each.lower().removesuffix("/") for each in named} <= addresses


def is_safe_callback(url: str) -> bool:
    """A code may cross the network only encrypted."""
    parts = urlsplit(url)
    return parts.scheme != "http" or parts.hostname in ("localhost", "127.0.0.1", "::1")
