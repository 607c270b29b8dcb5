"""A prompt as the body of a chat completion request."""

from collections.abc import Iterator, Sequence
from typing import Any

from assistant.agent.history import RESULT_CHARACTERS
from assistant.agent.messages import Message, Question, Reply, RequestedCall, Step
from assistant.backends.base import Prompt, ToolSpec
from assistant.backends.llm import thinking
from assistant.backends.llm.system import system_prompt
from officeportal.core.text import compact_json

Json = dict[str, Any]


def _fewer_items(data: Json) -> str | None:
    """Cuts the longest list, which keeps the JSON whole and the totals beside it."""
    lists = {name: len(compact_json(value)) for name, value in data.items() if isinstance(value, list)}
    if not lists:
        return None
    name = max(lists, key=lists.__getitem__)
    room = RESULT_CHARACTERS - len(compact_json(data | {name: []}))
    kept = []
    for item in data[name]:
        if (room := room - len(compact_json(item)) - 1) < 0:
            break
        kept.append(item)
    if not 0 < len(kept) < len(data[name]):
        return None
    return (
        f"{compact_json(data | {name: kept})}\n[Truncated: this result was cut to the first {len(kept)} of "
        f"{len(data[name])} “{name}”. Ask for less or for the next page, or tell the person that it is partial.]"
    )


def result_text(step: Step) -> str:
    text = f"Error: {step.text}" if step.is_error else step.text
    if len(text) <= RESULT_CHARACTERS:
        return text
    if not step.is_error and isinstance(step.data, dict) and (shorter := _fewer_items(step.data)):
        return shorter
    return f"{text[:RESULT_CHARACTERS]}\n[Truncated: this result was cut after {RESULT_CHARACTERS} characters.]"


def _call(call: RequestedCall) -> Json:
    function = {"name": call.name, "arguments": compact_json(call.arguments)}
    signature = {} if call.extra_content is None else {"extra_content": call.extra_content}
    return {"id": call.id, "type": "function", "function": function, **signature}


def _reply(reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.text}
    if reply.reasoning_in == "content":
        message["content"] = f"{thinking.OPEN}{reply.reasoning}{thinking.CLOSE}{reply.text}"
    elif reply.reasoning is not None:
        message[reply.reasoning_in] = reply.reasoning
    if reply.calls and reply.by_language_model:
        message["tool_calls"] = [_call(call) for call in reply.calls]
    return message


def _conversation(messages: Sequence[Message]) -> Iterator[Json]:
    """Providers refuse calls that their model did not make, so the interpreter's are left out or told as text."""
    own_calls = False
    for message in messages:
        if isinstance(message, Question):
            yield {"role": "user", "content": message.text}
        elif isinstance(message, Reply):
            own_calls = message.by_language_model
            if own_calls or message.text:
                yield _reply(message)
        elif own_calls:
            yield {"role": "tool", "tool_call_id": message.call.id, "content": result_text(message)}
        elif message is messages[-1]:
            yield {"role": "user", "content": f"Report this data from {message.call.name}: {result_text(message)}"}


def _alternating(messages: Iterator[Json]) -> Iterator[Json]:
    """Many chat templates refuse two user messages in a row, which a failed turn leaves."""
    previous = None
    for message in messages:
        if previous == message["role"] == "user":
            yield {"role": "assistant", "content": "…"}
        previous = message["role"]
        yield message


def _tool(tool: ToolSpec) -> Json:
    function = {"name": tool.name, "description": tool.description or tool.title, "parameters": tool.input_schema}
    return {"type": "function", "function": function}


def fill_reasoning(body: Json) -> bool:
    """A thinking model wants the field on every assistant message. Says whether any lacked it."""
    bare = [each for each in body["messages"] if each["role"] == "assistant" and "reasoning_content" not in each]
    for message in bare:
        message["reasoning_content"] = ""
    return bool(bare)


def request_body(prompt: Prompt) -> Json:
    system = {"role": "system", "content": system_prompt(prompt)}
    body: Json = {"messages": [system, *_alternating(_conversation(prompt.messages))]}
    # Some providers refuse a field that they do not know, so it is sent only to one that has used it.
    if any("reasoning_content" in message for message in body["messages"]):
        fill_reasoning(body)
    if prompt.tools:
        body["tools"] = [_tool(tool) for tool in prompt.tools]
    return body
