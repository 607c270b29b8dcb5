"""The other tools, prompts and resources that the conformance suite asks a server for, by the names that it uses."""

import asyncio
import json

from django.core import signing
from django.db.models import F
from mcp import MCPError, types

from mcp_endpoint.models import ToolSwitch
from officeportal.core.threads import run_write

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
WAV = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA="
IMAGE = {"type": "image", "data": PNG, "mimeType": "image/png"}
ROOTS = {"method": "roots/list", "params": {}}


def text(words):
    return {"type": "text", "text": words}


def embedded(uri):
    return {"type": "resource", "resource": {"uri": uri, "mimeType": "text/plain", "text": "embedded"}}


def says(*content):
    return types.CallToolResult.model_validate({"content": content})


def form(field, kind="string"):
    schema = {"type": "object", "properties": {field: {"type": kind}}, "required": [field]}
    return {"method": "elicitation/create", "params": {"message": f"{field}?", "requestedSchema": schema}}


def sample(question):
    messages = [{"role": "user", "content": text(question)}]
    return {"method": "sampling/createMessage", "params": {"messages": messages, "maxTokens": 50}}


def asks(requests, state=None):
    return types.InputRequiredResult.model_validate({"inputRequests": requests, "requestState": state})


def fixed(*content):
    async def answer(context, params):
        return says(*content)

    return answer


def asking(*rounds, stateful=False):
    """Asks each round's questions until they are answered. The signed state holds the round."""

    async def answer(context, params):
        try:
            done = signing.loads(params.request_state) if params.request_state else 0
        except signing.BadSignature:
            raise MCPError(types.INVALID_PARAMS, "requestState was changed") from None
        answers = params.input_responses or {}
        done += rounds[done].keys() <= answers.keys()
        if done < len(rounds):
            return asks(rounds[done], signing.dumps(done) if stateful else None)
        return says(text(f"state-ok {answers}"))

    return answer


async def asking_what_the_client_can_answer(context, params):
    can = context.session.client_capabilities
    offered = {"form": (can.elicitation, form("name")), "sample": (can.sampling, sample("Hello?"))}
    return asks({key: request for key, (capability, request) in offered.items() if capability is not None})


async def needing_sampling(context, params):
    if context.session.client_capabilities.sampling is None:
        needed = {"requiredCapabilities": {"sampling": {}}}
        raise MCPError(types.MISSING_REQUIRED_CLIENT_CAPABILITY, "sampling is needed", needed)
    return says(text("sampling is there"))


async def logging(context, params):
    for step in ("started", "working", "finished"):
        await context.session.send_log_message("info", step, related_request_id=context.request_id)
        await asyncio.sleep(0.05)
    return says(text("logged"))


def titled(*values):
    return [{"const": value, "title": value.title()} for value in values]


_THREE = ["red", "green", "blue"]
_FIELDS = {
    "test_elicitation": {"username": {"type": "string"}, "email": {"type": "string"}},
    "test_elicitation_sep1034_defaults": {
        "name": {"type": "string", "default": "John Doe"},
        "age": {"type": "integer", "default": 30},
        "score": {"type": "number", "default": 95.5},
        "status": {"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
        "verified": {"type": "boolean", "default": True},
    },
    "test_elicitation_sep1330_enums": {
        "untitledSingle": {"type": "string", "enum": _THREE},
        "titledSingle": {"type": "string", "oneOf": titled(*_THREE)},
        "legacyEnum": {"type": "string", "enum": _THREE, "enumNames": [each.title() for each in _THREE]},
        "untitledMulti": {"type": "array", "items": {"type": "string", "enum": _THREE}},
        "titledMulti": {"type": "array", "items": {"anyOf": titled(*_THREE)}},
    },
}


async def switching_a_tool(context, params):
    """A real switch, so that the portal's own watch has to notice it."""
    await run_write(lambda: ToolSwitch.objects.filter(name="getWorkCalendar").update(enabled=~F("enabled")))
    return says(text("switched"))


async def calling_back(context, params):
    """Needs a session in which the client's reply can arrive."""
    if params.name == "test_sampling":
        question = types.SamplingMessage(role="user", content=types.TextContent(text="Hello?"))
        reply = await context.session.create_message([question], max_tokens=50, related_request_id=context.request_id)
    else:
        schema = {"type": "object", "properties": _FIELDS[params.name]}
        reply = await context.session.elicit_form("Who are you?", schema, context.request_id)
    return says(text(str(reply)))


_ASKS = "test_input_required_result_"
TOOLS = {
    "test_image_content": fixed(IMAGE),
    "test_audio_content": fixed({"type": "audio", "data": WAV, "mimeType": "audio/wav"}),
    "test_embedded_resource": fixed(embedded("test://embedded-resource")),
    "test_multiple_content_types": fixed(text("mixed"), IMAGE, embedded("test://mixed-content-resource")),
    "test_tool_with_logging": logging,
    "test_logging_tool": logging,
    "test_missing_capability": needing_sampling,
    "test_streaming_elicitation": asking({"user_name": form("name")}),
    "test_sampling": calling_back,
    **dict.fromkeys(_FIELDS, calling_back),
    "test_trigger_tool_change": switching_a_tool,
    f"{_ASKS}elicitation": asking({"user_name": form("name")}),
    f"{_ASKS}sampling": asking({"capital_question": sample("What is the capital of France?")}),
    f"{_ASKS}list_roots": asking({"client_roots": ROOTS}),
    f"{_ASKS}request_state": asking({"confirm": form("ok", "boolean")}, stateful=True),
    f"{_ASKS}tampered_state": asking({"confirm": form("ok", "boolean")}, stateful=True),
    f"{_ASKS}multi_round": asking({"step1": form("name")}, {"step2": form("color")}, stateful=True),
    f"{_ASKS}multiple_inputs": asking(
        {"user_name": form("name"), "greeting": sample("Greet me"), "client_roots": ROOTS}, stateful=True
    ),
    f"{_ASKS}capabilities": asking_what_the_client_can_answer,
}


def prompting(content):
    async def answer(context, params):
        messages = [{"role": "user", "content": each} for each in content(params.arguments or {})]
        return types.GetPromptResult.model_validate({"messages": messages})

    return answer


async def prompt_that_asks(context, params):
    if not params.input_responses:
        return asks({"user_context": form("context")})
    return await prompting(lambda given: [text(str(params.input_responses))])(context, params)


PROMPTS = {
    "test_simple_prompt": prompting(lambda given: [text("simple")]),
    "test_prompt_with_arguments": prompting(lambda given: [text(json.dumps(given))]),
    "test_prompt_with_embedded_resource": prompting(lambda given: [embedded(given["resourceUri"]), text("Read it.")]),
    "test_prompt_with_image": prompting(lambda given: [IMAGE, text("Look at it.")]),
    f"{_ASKS}prompt": prompt_that_asks,
}


def holding(**contents):
    async def answer(context, params):
        return types.ReadResourceResult.model_validate({"contents": [{"uri": params.uri, **contents}]})

    return answer


RESOURCES = {
    "test://static-text": holding(mimeType="text/plain", text="static text"),
    "test://static-binary": holding(mimeType="image/png", blob=PNG),
    "test://template/123/data": holding(mimeType="application/json", text='{"id": "123"}'),
}
