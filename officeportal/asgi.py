import os
from typing import Any

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "officeportal.settings")
pages = get_asgi_application()

from mcp_endpoint.transport.handler import McpHandler  # noqa: E402
from officeportal.core.context import caller_address  # noqa: E402
from officeportal.routing import websocket_application  # noqa: E402

mcp = McpHandler()


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        handler = websocket_application
    else:
        handler = mcp if scope.get("path") in ("/mcp", "/mcp/") else pages
    outer = caller_address.set((scope.get("client") or [""])[0])
    try:
        await handler(scope, receive, send)
    finally:
        caller_address.reset(outer)
