"""Finds a client's own address behind the reverse proxies listed in `TRUSTED_PROXIES`."""

from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from typing import Any

from django.conf import settings

Application = Callable[[dict[str, Any], Any, Any], Awaitable[None]]


def _is_proxy(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    # A server that listens on IPv6 sees an IPv4 peer as ::ffff:10.0.0.2.
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in settings.TRUSTED_PROXIES)


def client_address(peer: str, forwarded_for: list[str]) -> str:
    """Read from the right: a client can write anything on the left, which is the end that daphne would take."""
    hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
    while hops and _is_proxy(peer):
        peer = hops.pop()
    return peer


def behind_proxies(application: Application) -> Application:
    async def with_client_address(scope: dict[str, Any], receive: Any, send: Any) -> None:
        # The assistant's own calls come over no socket.
        if scope.get("client"):
            peer, port = scope["client"]
            forwarded_for = [value.decode("latin-1") for name, value in scope["headers"] if name == b"x-forwarded-for"]
            scope = {**scope, "client": [client_address(peer, forwarded_for), port]}
        await application(scope, receive, send)

    return with_client_address
