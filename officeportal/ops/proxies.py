"""Finds a client's own address behind the reverse proxies listed in `TRUSTED_PROXIES`."""

from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from typing import Any

from django.conf import settings

Application = Callable[[dict[str, Any], Any, Any], Awaitable[None]]


def _is_proxy(address: str) -> bool:
    try:
        return any(ip_address(address) in network for network in settings.TRUSTED_PROXIES)
    except ValueError:
        return False


def client_address(peer: str, forwarded_for: list[str]) -> str:
    """Read from the right: a client can write anything on the left, which is the end that daphne would take."""
    hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
    while hops and _is_proxy(peer):
        peer = hops.pop()
    return peer


def behind_proxies(application: Application) -> Application:
    async def with_client_address(scope: dict[str, Any], receive: Any, send: Any) -> None:
        peer, port = scope["client"]
        forwarded_for = [value.decode("latin-1") for name, value in scope["headers"] if name == b"x-forwarded-for"]
        await application({**scope, "client": [client_address(peer, forwarded_for), port]}, receive, send)

    return with_client_address
