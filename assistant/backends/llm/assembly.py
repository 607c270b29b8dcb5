"""Puts streamed chunks together into a reply, however a server splits them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import AliasChoices, BaseModel, Field
from pydantic_core import from_json

from assistant.agent.messages import ReasoningPlace, Reply, RequestedCall, Usage
from assistant.backends.base import Withdrawn
from assistant.backends.llm.thinking import InlineThinking, split_at_partial
from officeportal.core.text import compact_json, storable, storable_json

# How models mark a call, when their server fails to parse it out of the text.
_CALL_MARKS = (
    *("<tool_call>", "<tool_calls>", "<function=", "[TOOL_CALLS]"),
    *("<｜DSML｜", "<｜｜DSML｜", "<|DSML|", "<｜tool▁call", "<|tool_call"),
)
_CALL_MARK = re.compile("|".join(map(re.escape, _CALL_MARKS)))
_MARK_STARTS = {mark[:length] for mark in _CALL_MARKS for length in range(1, len(mark))}
REPLY_CHARACTERS = 400_000


class _Function(BaseModel):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _CallDelta(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None
    index: int | None = None
    function: _Function | None = None
    extra_content: Any = None


class _Delta(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: Any = None
    tool_calls: list[_CallDelta] | None = None


class _Choice(BaseModel):
    # A whole completion is read as a stream of one chunk.
    delta: _Delta | None = Field(None, validation_alias=AliasChoices("delta", "message"))
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = Field(None, ge=0, lt=2**40)
    completion_tokens: int | None = Field(None, ge=0, lt=2**40)


class Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Tokens | None = None


@dataclass
class _PartialCall:
    id: str
    index: int | None
    name: str = ""
    arguments: str = ""
    extra_content: Any = None

    def whole(self) -> RequestedCall:
        call = RequestedCall(
            id=storable(self.id), name=storable(self.name), extra_content=storable_json(self.extra_content)
        )
        try:
            arguments = from_json(self.arguments.strip() or "{}", allow_inf_nan=False)
        except (ValueError, TypeError):
            arguments = None
        if isinstance(arguments, dict) and storable_json(arguments) == arguments:
            call.arguments = arguments
        else:
            call.malformed = True
        return call


class Assembly:
    def __init__(self) -> None:
        self.finish_reason: str | None = None
        self.usage = Usage(requests=1)
        self.leaked = False
        self._text: list[str] = []
        # The end of the text, kept back while it may be the start of a mark.
        self._held = ""
        self._reasoning: str | None = None
        self._reasoning_in: ReasoningPlace = "reasoning_content"
        self._inline = InlineThinking()
        self._calls: list[_PartialCall] = []
        self._size = 0

    @property
    def is_too_long(self) -> bool:
        return self._size > REPLY_CHARACTERS

    def add(self, chunk: Chunk) -> Iterator[str | Withdrawn]:
        """Gives the text that can be shown now."""
        if chunk.usage:
            self.usage = Usage(requests=1, **chunk.usage.model_dump(exclude_none=True))
        choice = chunk.choices[0] if chunk.choices else _Choice()
        self.finish_reason = choice.finish_reason or self.finish_reason
        delta = choice.delta or _Delta()
        self._size += len(delta.content or "")
        self._add_reasoning(delta)
        for call in delta.tool_calls or []:
            self._add_call(call)
        answer = self._inline.answer_in(storable(delta.content or ""))
        if self._inline.took_back:
            self._inline.took_back, self.leaked, self._text, self._held = False, False, [], ""
            yield Withdrawn()
        if shown := self._add_text(answer):
            yield shown

    def _add_reasoning(self, delta: _Delta) -> None:
        # A server that sends both fields has the same text in each.
        piece = delta.reasoning_content
        if piece is None and isinstance(delta.reasoning, str) and delta.reasoning:
            piece, self._reasoning_in = delta.reasoning, "reasoning"
        if piece is not None:
            self._size += len(piece)
            self._reasoning = (self._reasoning or "") + storable(piece)

    def _add_text(self, piece: str) -> str:
        if self.leaked:
            return ""
        text = self._held + piece
        if mark := _CALL_MARK.search(text):
            self.leaked, shown, self._held = True, text[: mark.start()], ""
        else:
            shown, self._held = split_at_partial(text, _MARK_STARTS)
        self._text.append(shown)
        return shown

    def _call_for(self, delta: _CallDelta, function: _Function) -> _PartialCall:
        """A new ID starts a call; else the index tells; else it is the last call."""
        if delta.id:
            known = [call for call in self._calls if call.id == delta.id]
            known = [call for call in known if delta.index in (None, call.index)] or ([] if function.name else known)
        else:
            known = [call for call in self._calls if delta.index in (None, call.index)]
            known = known or ([] if function.name else self._calls)
        # Where IDs and indexes repeat, a name that follows whole arguments is all that marks another call.
        restarts = known and function.name and (function.arguments or function.name != known[-1].name)
        if not known or (restarts and known[-1].arguments and not known[-1].whole().malformed):
            self._calls.append(_PartialCall(delta.id or "", delta.index))
            return self._calls[-1]
        return known[-1]

    def _add_call(self, delta: _CallDelta) -> None:
        function = delta.function or _Function()
        piece = compact_json(function.arguments) if isinstance(function.arguments, dict) else function.arguments or ""
        call = self._call_for(delta, function)
        if function.name and function.name != call.name:
            call.name += function.name
        call.arguments += piece
        if delta.extra_content is not None:
            call.extra_content = delta.extra_content
        self._size += len(piece) + len(function.name or "") + 1

    def reply(self) -> Reply:
        text = "".join(self._text) + self._held + self._inline.rest
        calls = [call.whole() for call in self._calls if call.name]
        reply = Reply(text=text if text.strip() else "", calls=calls, by_language_model=True)
        if self._inline.text and not self._reasoning:
            reply.reasoning, reply.reasoning_in = self._inline.text, "content"
        else:
            reply.reasoning, reply.reasoning_in = self._reasoning, self._reasoning_in
        return reply
