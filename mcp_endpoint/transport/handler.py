from mcp_endpoint.transport.views import endpoint
from officeportal.core.asgi.bare_handler import BareHandler


class McpHandler(BareHandler):
    def __init__(self) -> None:
        super().__init__(endpoint)
