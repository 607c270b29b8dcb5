from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler

from mcp_endpoint.transport.views import endpoint


class McpHandler(ASGIHandler):
    """Serves the `/mcp` view without middleware or request signals.

    Both are for pages: they read cookies, which must not open `/mcp`, and start a thread for every request.
    """

    def load_middleware(self, is_async: bool = False) -> None:
        pass

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            request, refusal = self.create_request(scope, body)
            response = await endpoint(request) if request else refusal
            assert response is not None
            await self.send_response(response, send)
