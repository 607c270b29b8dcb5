from django.conf import settings

from mcp_endpoint.sessions.sse import MESSAGE_PATH
from mcp_endpoint.transport.views import endpoint, sse_message, sse_stream
from officeportal.core.asgi.bare_handler import BareHandler


class McpHandler(BareHandler):
    def __init__(self) -> None:
        super().__init__(endpoint)


def sse_handlers() -> dict[str, BareHandler]:
    """Those of the older transport, by path."""
    return {"/sse": BareHandler(sse_stream), MESSAGE_PATH: BareHandler(sse_message)} if settings.MCP_SESSIONS else {}
