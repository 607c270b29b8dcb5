"""Any OpenAI-compatible API as the loop's model."""

import asyncio
import logging
import random
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cache
from urllib.parse import parse_qsl

import httpx
import openai
from django.conf import settings
from django.utils.translation import gettext as _
from pydantic_core import to_json

from assistant.agent.messages import Reply
from assistant.backends.base import ModelError, Output, Prompt, PromptRefused, Withdrawn
from assistant.backends.llm import failures, wire
from assistant.backends.llm.assembly import Assembly, Chunk
from assistant.backends.llm.failures import PassingError

logger = logging.getLogger(__name__)
DEEPSEEK_URL = "https://api.deepseek.com"
ATTEMPTS = 4
FIRST_PAUSE = 0.5
_CALL_PROPERLY = "\nYou just wrote a tool call as text, so it did not run. Make a real tool call, or answer in words."


@cache
def _api(base_url: str, key: str) -> openai.AsyncOpenAI:
    # With no limit on connections, no chat waits for another's.
    http = httpx.AsyncClient(limits=httpx.Limits(max_connections=None, max_keepalive_connections=20))
    # The library would put the path after a query, such as Azure's `?api-version=`.
    address, _mark, query = base_url.partition("?")
    # The library wants a key even for a server that has none, and would look for OpenAI's in the environment.
    return openai.AsyncOpenAI(
        base_url=address,
        default_query=dict(parse_qsl(query, keep_blank_values=True)),
        api_key=key or "none",
        http_client=http,  # type: ignore[arg-type]  # It takes httpx's client too, but names only httpx2's.
        max_retries=0,
        timeout=openai.Timeout(None, connect=10),
    )


class LanguageModel:
    def __init__(self) -> None:
        self.name: str = settings.LLM_MODEL
        self.base_url: str = settings.LLM_BASE_URL or DEEPSEEK_URL

    def respond(self, prompt: Prompt) -> AsyncGenerator[Output, None]:
        return self.complete(wire.request_body(prompt))

    async def complete(self, request: wire.Json) -> AsyncGenerator[Output, None]:
        """The deadline is absolute: keep-alive lines would reset a read timeout for ever."""
        defaults = {"model": self.name, "stream": True, "stream_options": {"include_usage": True}}
        merged = defaults | settings.LLM_EXTRA_BODY | request
        body = {name: value for name, value in merged.items() if value is not None}
        deadline = asyncio.get_running_loop().time() + settings.LLM_TIMEOUT
        async with aclosing(self._attempts(body, deadline)) as outputs:
            while True:
                try:
                    async with asyncio.timeout_at(deadline):
                        output = await anext(outputs, None)
                except TimeoutError:
                    cause = _("The model timed out: it did not finish within %(seconds)g seconds (LLM_TIMEOUT).")
                    raise ModelError(cause % {"seconds": settings.LLM_TIMEOUT}, timed_out=True) from None
                if output is None:
                    return
                yield output

    async def _attempts(self, body: wire.Json, deadline: float) -> AsyncGenerator[Output, None]:
        for attempt in range(1, ATTEMPTS + 1):
            logger.debug("model request %d: %d messages", attempt, len(body["messages"]))
            assembly = Assembly()
            try:
                async with aclosing(self._text(body, assembly)) as pieces:
                    async for piece in pieces:
                        yield piece
                yield assembly.usage
                yield _whole_reply(assembly, body)
                return
            except PromptRefused:
                yield Withdrawn()
                raise
            except PassingError as error:
                pause = max(FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(0.8, 1.2), error.wait)
                if attempt == ATTEMPTS or asyncio.get_running_loop().time() + pause >= deadline:
                    raise
                logger.warning("The model request failed, and is tried again in %.1f s", pause)
            yield Withdrawn()
            await asyncio.sleep(pause)

    async def _text(self, body: wire.Json, assembly: Assembly) -> AsyncGenerator[str | Withdrawn, None]:
        try:
            async with aclosing(self._chunks(body)) as chunks:
                async for chunk in chunks:
                    for piece in assembly.add(Chunk.model_validate(chunk)):
                        yield piece
                    if assembly.is_too_long:
                        assembly.finish_reason = "length"
                        return
        except openai.APIStatusError as error:
            failure = failures.of_status(error)
            if error.status_code == 400 and "reasoning_content" in str(error.body) and wire.fill_reasoning(body):
                failure = PassingError(str(failure))
            raise failure from None
        except (openai.APIConnectionError, httpx.RequestError):
            raise PassingError(_("The connection to the model failed. Check LLM_BASE_URL and the network.")) from None
        except openai.APIError as error:
            raise failures.of_stream_error(error) from None
        except (ValueError, RecursionError):
            raise _unreadable() from None

    async def _chunks(self, body: wire.Json) -> AsyncGenerator[object, None]:
        # `chat.completions.create` spends more time retyping the request and each chunk than the rest of a turn takes.
        stream = await _api(self.base_url, settings.LLM_API_KEY).post(
            "/chat/completions",
            content=to_json(body),
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )
        async with stream:
            if stream.response.headers.get("content-type", "").startswith("application/json"):
                await stream.response.aread()
                yield stream.response.json()
                return
            async for chunk in stream:
                yield chunk


def _unreadable() -> PassingError:
    return PassingError(_("The model's answer was empty or unreadable. If that keeps happening, check LLM_BASE_URL."))


def _whole_reply(assembly: Assembly, body: wire.Json) -> Reply:
    reply = assembly.reply()
    logger.debug("model reply: %s, calls %s", assembly.finish_reason, [call.name for call in reply.calls])
    if assembly.leaked and not reply.calls:
        cause = _("The model wrote a tool call as text, so nothing was run. Try again, or set another LLM_MODEL.")
        system = body["messages"][0]
        if system["content"].endswith(_CALL_PROPERLY):
            raise ModelError(cause)
        system["content"] += _CALL_PROPERLY
        raise PassingError(cause)
    is_empty = not (reply.text or reply.calls)
    if (assembly.finish_reason or not is_empty) and (failure := failures.of_ending(assembly.finish_reason, reply.text)):
        raise failure
    if is_empty:
        raise _unreadable()
    return reply
