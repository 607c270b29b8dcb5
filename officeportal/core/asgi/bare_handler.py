from collections.abc import Awaitable, Callable
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpResponseBase


class BareHandler(ASGIHandler):
    """Serves one view without middleware or request signals.

    Both are for pages. They read cookies, which must not open `/mcp`; ask for https and a known host, which time
    clocks cannot give; and start a thread for every request.
    """

    def __init__(self, view: Callable[[ASGIRequest], Awaitable[HttpResponseBase]]) -> None:
        super().__init__()
        self._view = view

    def load_middleware(self, is_async: bool = False) -> None:
        pass

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            request, refusal = self.create_request(scope, body)
            response = await self._view(request) if request else refusal
            assert response is not None
            await self.send_response(response, send)
