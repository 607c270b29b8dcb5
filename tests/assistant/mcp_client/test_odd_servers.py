"""What other servers may rightly send, and a strict provider or a careless client would trip over."""

import pytest
from jsonschema import Draft202012Validator

from assistant.mcp_client import session
from assistant.mcp_client.schemas import plain_schema
from tests.support.clients.chatting import offered, tool_results
from tests.support.stand_ins.model_server import calls, says, schema_faults

pytestmark = pytest.mark.any_database

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
# Each with arguments that its server takes.
SCHEMAS = [
    ({"properties": {"a": {"description": "Anything"}, "b": True, "c": {}}}, {"a": {"x": 1}, "b": 2, "c": "x"}),
    ({"properties": {"a": {"enum": ["x", "y"]}, "b": {"const": 1}, "c": {"enum": [1, "x"]}}}, {"a": "x", "c": 1}),
    ({"properties": {"a": {"properties": {"b": {"items": {"enum": [1.5]}}}}}}, {"a": {"b": [1.5]}}),
    ({"properties": {"a": TEXT | {"anyOf": [{"format": "date"}, {"enum": ["today"]}]}}}, {"a": "today"}),
    ({"properties": {"a": {"oneOf": [NUMBER, {"description": "Else"}]}}}, {"a": "x"}),
    ({"properties": {"a": {"allOf": [{"$ref": "#/$defs/n"}]}}, "$defs": {"n": NUMBER}}, {"a": 1}),
    ({"properties": {"a": TEXT, "b": TEXT}, "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}, {"b": "x"}),
    (
        {"oneOf": [{"properties": {"a": {"const": "x"}}}, {"properties": {"a": {"const": "y"}, "b": NUMBER}}]},
        {"a": "x"},
    ),
]


def tool(name, **schema):
    return {"name": name, "inputSchema": {"type": "object", **schema}, "annotations": {"readOnlyHint": True}}


@pytest.mark.parametrize(("schema", "arguments"), SCHEMAS)
def test_it_mends_a_schema_so_that_it_still_takes_the_same_arguments(schema, arguments):
    mended = plain_schema({"type": "object", **schema})

    assert (list(schema_faults(mended)), mended["type"]) == ([], "object")
    assert arguments.keys() <= mended["properties"].keys()
    Draft202012Validator(mended).validate(arguments)


def test_it_offers_odd_schemas_and_names_and_calls_by_the_real_name(chat, model, travel):
    names = ["12306.search", "查天气", "查机票", "查 weather"]
    tools = [tool(f"odd{number}", **schema) for number, (schema, _arguments) in enumerate(SCHEMAS)]
    travel.listing = lambda cursor: {"tools": [*tools, *map(tool, names)]}

    def call_by_description(request):
        [name] = (each["function"]["name"] for each in request["tools"] if "查机票" in each["function"]["description"])
        return calls(name)

    model.script(call_by_description, says("Done."))

    assert chat.say("A ticket")["response"] == "Done."
    digit, *chinese = offered(model.requests[0])[-4:]
    assert digit == "tool_12306_search"
    assert [name[:-8] for name in chinese] == ["travel_", "travel_", "travel_weather_"]
    assert [call["name"] for call in travel.received("tools/call")] == ["查机票"]


def listed(chat, model):
    model.script(says("Hi."))
    assert chat.say("Hi")["response"] == "Hi."
    return [name for name in offered(model.requests[0]) if name.startswith("page")]


def test_it_follows_an_empty_cursor(chat, model, travel):
    pages = {None: {"tools": [tool("page1")], "nextCursor": ""}, "": {"tools": [tool("page2")]}}
    travel.listing = pages.get

    assert listed(chat, model) == ["page1", "page2"]


@pytest.mark.parametrize(
    "pages", [lambda page: {None: page, "": page}, lambda page: {None: page}], ids=["again", "error"]
)
def test_it_keeps_the_tools_of_a_server_that_ends_with_an_empty_cursor(chat, model, travel, pages):
    travel.listing = pages({"tools": [tool("page1")], "nextCursor": ""}).__getitem__

    assert (listed(chat, model), len(travel.received("tools/list"))) == (["page1"], 2)


def test_it_gives_up_on_a_server_that_pages_for_ever(chat, model, travel, monkeypatch):
    monkeypatch.setattr(session, "MOST_PAGES", 3)
    travel.listing = lambda cursor: {"tools": [tool(f"page{len(travel.received('tools/list'))}")], "nextCursor": ""}

    assert listed(chat, model) == ["page1", "page2", "page3"]


@pytest.mark.parametrize(("finish", "reason"), [("length", "maxTokens"), ("stop", "endTurn")])
def test_it_gives_a_server_the_text_that_fits_its_tokens(chat, model, connect, travel, finish, reason):
    connect(travel={"url": travel.url, "sampling": True})
    model.script(calls("poem", with_reason=True), says("Rain on", finish=finish), says("Done."))

    chat.say("A poem")

    assert tool_results(model.requests[-1]) == [f"Poem: Rain on ({reason})"]


def test_it_leaves_out_only_what_goes_without_saying():
    kept = {
        "limit": {"type": "integer", "default": 50, "minimum": 1, "maximum": 500},
        "default": {"type": "boolean", "default": True},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    }
    said = {
        "offset": {"type": "integer", "default": 0, "maximum": 10_000_000},
        "notes": {"type": "array", "items": {"type": "string", "default": ""}},
    }
    short = {"offset": {"type": "integer"}, "notes": {"type": "array", "items": {"type": "string"}}}
    schema = {"type": "object", "properties": kept | said, "additionalProperties": False}
    assert plain_schema(schema) == {"type": "object", "properties": kept | short}
