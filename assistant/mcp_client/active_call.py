"""A tool call in flight, and what its server may ask of the turn meanwhile."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Protocol

from django.utils import translation
from mcp import types

from assistant.agent.events import Event, Progress
from assistant.backends.base import LengthReached, Model, ModelError
from assistant.backends.llm.client import LanguageModel
from assistant.caller import Caller
from assistant.mcp_client.config import Server
from assistant.mcp_client.results import block_text
from officeportal.core.text import one_line, storable_json

MOST_SAMPLES = 10
MOST_SAMPLE_TOKENS = 4096
_PROGRESS_SECONDS = 0.1


class Host(Protocol):
    """The turn that makes the call."""

    caller: Caller
    model: Model

    def emit(self, event: Event) -> None: ...

    async def ask_person(self, server: str, message: str, schema: dict[str, Any]) -> dict[str, Any] | None: ...

    async def ask_model(self, model: LanguageModel, request: dict[str, Any]) -> str: ...


class ActiveCall:
    def __init__(self, server: Server, host: Host, call_id: str) -> None:
        self.host = host
        self._server = server
        self._call_id = call_id
        self._clock = asyncio.timeout(server.timeout)
        self._is_over = False
        self._open_forms = 0
        self._samples = 0
        self._next_progress = 0.0

    @asynccontextmanager
    async def timed(self) -> AsyncIterator[None]:
        try:
            async with self._clock:
                yield
        finally:
            self._is_over = True

    @contextmanager
    def _clock_stopped(self) -> Iterator[None]:
        """The time that a person takes is not the server's. It starts afresh with their answer."""
        self._open_forms += 1
        self._clock.reschedule(None)
        try:
            yield
        finally:
            self._open_forms -= 1
            if not (self._open_forms or self._is_over):
                self._clock.reschedule(asyncio.get_running_loop().time() + self._server.timeout)

    async def progress(self, progress: float, total: float | None, message: str | None) -> None:
        now = asyncio.get_running_loop().time()
        if now >= self._next_progress or progress == total:
            self._next_progress = now + _PROGRESS_SECONDS
            words = one_line((message or "")[:200])
            self.host.emit(Progress(call_id=self._call_id, progress=progress, total=total, message=words))

    async def elicit(self, request: types.ElicitRequestFormParams) -> types.ElicitResult:
        with self._clock_stopped():
            message, schema = storable_json([request.message, request.requested_schema])
            values = await self.host.ask_person(self._server.name, message, schema)
        if values is None:
            return types.ElicitResult(action="decline")
        return types.ElicitResult(action="accept", content=values)

    async def sample(self, request: types.CreateMessageRequestParams) -> types.CreateMessageResult | types.ErrorData:
        """The model gets the server's messages alone: no conversation, and no tools."""
        self._samples += 1
        model = self.host.model
        if not isinstance(model, LanguageModel):
            return types.ErrorData(code=types.INVALID_REQUEST, message="No language model is set.")
        if self._samples > MOST_SAMPLES:
            return types.ErrorData(code=types.INVALID_REQUEST, message="Too many samples for one call.")
        messages = [{"role": "system", "content": request.system_prompt or "Answer the request."}]
        for each in request.messages:
            messages.append({"role": each.role, "content": "\n".join(map(block_text, each.content_as_list))})
        body = {"messages": messages, "max_tokens": min(request.max_tokens, MOST_SAMPLE_TOKENS)}
        try:
            with translation.override("en"):
                text, reason = await self.host.ask_model(model, storable_json(body)), "endTurn"
        except LengthReached as cut:
            text, reason = cut.text, "maxTokens"
        except ModelError as error:
            return types.ErrorData(code=types.INTERNAL_ERROR, message=str(error))
        return types.CreateMessageResult(
            role="assistant", content=types.TextContent(text=text), model=model.name, stop_reason=reason
        )
