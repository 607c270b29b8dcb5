import asyncio
import os
import sys
from typing import Any

from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.utils import timezone

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "officeportal.settings")
pages = get_asgi_application()

from attendance.clocks import views as clock_views  # noqa: E402
from mcp_endpoint.transport.handler import McpHandler, sse_handlers  # noqa: E402
from officeportal.core.asgi.bare_handler import BareHandler  # noqa: E402
from officeportal.core.context import arrived_at, caller_address  # noqa: E402
from officeportal.core.outages import storage  # noqa: E402
from officeportal.ops.proxies import behind_proxies  # noqa: E402
from officeportal.routing import websocket_application  # noqa: E402

mcp = McpHandler()
_mcp_paths = {"/mcp": mcp, **sse_handlers()}
clocks = BareHandler(clock_views.endpoint)
# A request gives up Python's lock at each query, and beside a busy thread waits this long to get it back.
sys.setswitchinterval(0.0002)

# Daphne loads itself before the application. Any other server is spared loading Twisted.
if "daphne.server" in sys.modules:
    from officeportal.ops import daphne_requests

    daphne_requests.install()


async def _route(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        handler = websocket_application
    elif scope.get("path", "").lower().startswith(clock_views.PREFIX):
        handler = clocks
    else:
        handler = _mcp_paths.get(scope.get("path", "").removesuffix("/"), pages)

    async def receive_in_turns() -> Any:
        message = await receive()
        if message.get("more_body"):
            # The rest is waiting already, so Django would copy all of it before anyone else is served.
            await asyncio.sleep(0)
        return message

    outer = caller_address.set((scope.get("client") or [""])[0])
    earlier = arrived_at.set(timezone.now() if scope["type"] == "http" else None)
    try:
        await handler(scope, receive_in_turns, send)
    except OSError as error:
        # Django keeps a large body in a temporary file, before any of its own handling of errors.
        if scope["type"] != "http" or not (cause := storage.report_full_disk(error)):
            raise
        await mcp.send_response(HttpResponse(cause, "text/plain; charset=utf-8", status=503), send)
    finally:
        arrived_at.reset(earlier)
        caller_address.reset(outer)


application = behind_proxies(_route)
