"""Finds a client's own address behind the reverse proxies listed in `TRUSTED_PROXIES`."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings

from officeportal.core.addresses import is_in_networks

Application = Callable[[dict[str, Any], Any, Any], Awaitable[None]]


def client_address(peer: str, forwarded_for: list[str]) -> str:
    """Read from the right: a client can write anything on the left, which is the end that daphne would take."""
    hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
    while hops and is_in_networks(peer, settings.TRUSTED_PROXIES):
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
