import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpResponseBase, StreamingHttpResponse


class OpenEndedResponse(StreamingHttpResponse):
    """A stream that may have no end of its own. `stop` brings it to one when the client hangs up."""

    def __init__(self, chunks: AsyncIterator[bytes], stop: Callable[[], object], **options: Any) -> None:
        super().__init__(chunks, **options)
        self.stop = stop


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
            if isinstance(response, OpenEndedResponse):
                await self._send_until_hang_up(response, receive, send)
            else:
                await self.send_response(response, send)

    async def _send_until_hang_up(self, response: OpenEndedResponse, receive: Any, send: Any) -> None:
        # After the body, the only message left is the disconnect.
        hang_up = asyncio.create_task(receive())
        hang_up.add_done_callback(lambda _task: response.stop())
        try:
            await self.send_response(response, send)
        finally:
            hang_up.cancel()
