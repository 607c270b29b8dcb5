"""What OpenAI-compatible servers really send, and what they insist on."""

import json
import time

import pytest

from assistant.backends import selection
from assistant.backends.llm.client import LanguageModel
from tests.support.clients.chatting import a_booking, begin, ran, tool_results
from tests.support.processes import manage
from tests.support.stand_ins.model_server import Answer, call_delta, calls, calls_all, chunk, fails, says, stream

ZHANG, LI = '{"query":"张三"}', '{"query":"李四"}'
FIND = "findEmployees"
JSON = {"Content-Type": "application/json"}


def test_it_defaults_to_deepseek_only_with_a_key(settings):
    assert not selection.uses_language_model()
    settings.LLM_API_KEY = "key"
    assert selection.uses_language_model()
    assert (LanguageModel().base_url, LanguageModel().name) == ("https://api.deepseek.com", "deepseek-flash")


def test_it_sends_the_key_and_the_extra_body(chat, model, settings):
    settings.LLM_EXTRA_BODY = {"thinking": {"type": "disabled"}, "stream_options": None}
    model.script(says("Hi."))

    chat.say("Hi")

    assert model.headers[0]["Content-Type"] == "application/json"
    assert model.headers[0]["Authorization"] == "Bearer sk-scripted-secret"
    fields = {name: value for name, value in model.requests[0].items() if name not in ("messages", "tools")}
    assert fields == {"model": "scripted", "stream": True, "thinking": {"type": "disabled"}}


def test_it_sends_no_tools_field_without_tools(chat, model, connect):
    connect(**{"office-tools": {"include": []}})
    model.script(says("Hi."))

    assert chat.say("Hi")["response"] == "Hi."
    assert "tools" not in model.requests[0]


def test_it_replays_reasoning_and_signatures_even_when_empty(chat, model):
    signature = {"google": {"thought_signature": ""}}
    thinking = [chunk(reasoning_content="Let me "), chunk(reasoning_content="look.")]
    model.script(
        stream(*thinking, call_delta(FIND, "{}", id="a", index=0, extra_content=signature)),
        stream(chunk(reasoning_content=""), chunk(content="Five.")),
        says("Yes."),
    )

    assert chat.say("Who?")["response"] == "Five."
    chat.say("Sure?")

    first, second = (each for each in model.requests[2]["messages"] if each["role"] == "assistant")
    assert (first["reasoning_content"], second["reasoning_content"]) == ("Let me look.", "")
    assert first["tool_calls"][0]["extra_content"] == signature


def test_it_replays_the_interpreters_turns_as_text(chat, model, settings):
    def thinking_model(request):
        bare = any(each["role"] == "assistant" and "reasoning_content" not in each for each in request["messages"])
        return fails(400, "The reasoning_content must be passed back.") if bare else says("Yes.")

    settings.LLM_API_KEY = settings.LLM_BASE_URL = ""
    earlier = chat.say("Show my attendance for 2025-03")
    settings.LLM_BASE_URL = model.url
    model.script(otherwise=thinking_model)

    assert chat.say("Is that right?")["response"] == "Yes."
    assert ran(earlier) == [("checkAttendance", False)]
    assert model.requests[-1]["messages"][1:] == [
        {"role": "user", "content": "Show my attendance for 2025-03"},
        {"role": "assistant", "content": earlier["response"], "reasoning_content": ""},
        {"role": "user", "content": "Is that right?"},
    ]


def test_it_keeps_its_deadline_against_keep_alive_lines(chat, model, settings):
    settings.LLM_TIMEOUT = 0.5
    model.script(Answer([b": keep-alive\n\n", 0.05] * 4000))

    response = chat.send("Hi")

    assert response.status_code == 504
    assert "LLM_TIMEOUT" in response.json()["detail"]


@pytest.mark.parametrize(
    "fault",
    [
        Answer([]),
        Answer([b"\n\n"], headers=JSON),
        Answer([b"data: {broken\n\n"]),
        Answer([{"choices": "none"}]),
        Answer([{"error": {"message": "Overloaded"}}]),
        says(),
        fails(429),
        fails(429, "Your request exceeded model token limit per minute."),
        fails(500),
        fails(503),
    ],
)
def test_it_retries_a_passing_fault_and_then_reports_it(chat, model, fault):
    model.script(fault, fault, says("Hi."), otherwise=fault)

    assert chat.say("Hi")["response"] == "Hi."
    assert chat.send("Hi again").status_code == 502
    assert len(model.requests) == 3 + 4


def test_it_waits_as_long_as_it_is_told(chat, model):
    moments = []

    def noting(answer):
        return lambda request: moments.append(time.monotonic()) or answer

    model.script(noting(fails(429, Retry_After="1")), noting(says("Hi.")))

    assert chat.say("Hi")["response"] == "Hi."
    assert moments[1] - moments[0] >= 1


@pytest.mark.parametrize("wait", ["600", "Fri, 01 Jan 2199 00:00:00 GMT"])
def test_it_does_not_retry_sooner_than_it_is_told(chat, model, wait):
    model.script(fails(429, Retry_After=wait), says("Hi."))

    assert "HTTP 429" in chat.send("Hi").json()["detail"]
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("status", "advice"), [(401, "LLM_API_KEY"), (402, "balance"), (404, "LLM_MODEL"), (400, "LLM_MODEL")]
)
def test_it_names_the_setting_to_fix_without_retrying(chat, model, caplog, status, advice):
    model.script(otherwise=fails(status, "No, sk-scripted-secret."))

    response = chat.send("Hi")

    assert (response.status_code, len(model.requests)) == (502, 1)
    assert advice in response.json()["detail"]
    assert "sk-scripted-secret" not in response.text + caplog.text


def test_it_says_when_the_model_cannot_be_reached(chat, model):
    model.shutdown()
    model.server_close()

    assert "LLM_BASE_URL" in chat.send("Hi").json()["detail"]


@pytest.mark.parametrize("finish", [None, "length", "aborted", "insufficient_system_resource", "content_filter", "new"])
def test_it_neither_runs_nor_passes_off_a_cut_answer(chat, model, finish):
    booking = call_delta("bookMeetingRoom", json.dumps(a_booking()), id="a", index=0)
    model.script(otherwise=Answer([chunk(content="I have boo"), booking, chunk(finish)]))

    response = chat.send("Book", autoConfirm=True)

    assert (response.status_code, response.json()["toolCalls"]) == (502, [])
    assert "cut off" in response.json()["detail"]
    assert "I have boo" not in response.text


def test_it_withdraws_the_text_of_an_attempt_that_broke_off(people, model):
    model.script(Answer([chunk(content="Twen")]), says("Twenty."))

    turn = begin(people.zhang, "How many?")

    assert turn.end().response == "Twenty."
    assert [event.kind for event in turn.seen] == ["started", "text", "text_withdrawn", "text", "done"]


def test_it_goes_by_the_calls_present(chat, model):
    model.script(calls_all((FIND, {}), finish="stop"), says("Five.", finish="tool_calls"))

    answer = chat.say("Who?")

    assert (ran(answer), answer["response"]) == ([(FIND, False)], "Five.")


@pytest.mark.parametrize(
    "deltas",
    [
        [(FIND, ZHANG[:4], {"id": "a"}), (None, ZHANG[4:], {}), (FIND, LI, {"id": "b"})],
        [(FIND, ZHANG, {"id": "a", "index": 0}), (FIND, "", {"id": "b", "index": 0}), (None, LI, {"index": 0})],
        [(FIND, "", {"id": "a", "index": 0}), ("", ZHANG, {"id": "", "index": 0}), (FIND, LI, {"id": "", "index": 1})],
        [(FIND, "", {"index": 0}), (FIND, "", {"index": 1}), (None, ZHANG, {"index": 0}), (None, LI, {"index": 1})],
        [(FIND, ZHANG[:4], {"id": "a"}), (FIND, ZHANG[4:], {"id": "a"}), (FIND, LI, {"id": "b"})],
        [(FIND, ZHANG, {"id": "a", "index": 0}), (FIND, LI, {"id": "a", "index": 1})],
        [(FIND, "", {"id": "a", "index": 0}), (FIND, LI, {"id": "a", "index": 1}), (None, ZHANG, {"index": 0})],
        [(FIND, json.loads(ZHANG), {}), (FIND, LI, {})],
    ],
    ids=["no index", "one index", "empty ID", "no ID", "name again", "one ID", "one ID interleaved", "nothing"],
)
def test_it_tells_two_calls_apart(chat, model, deltas):
    model.script(stream(*(call_delta(name, text, **fields) for name, text, fields in deltas)), says("Both."))

    answer = chat.say("Who?")

    assert [call["arguments"] for call in answer["toolCalls"]] == [{"query": "张三"}, {"query": "李四"}]


def test_it_reads_a_completion_that_is_not_streamed(chat, model):
    whole = {"choices": [{"message": {"content": "Hi."}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 7}}
    model.script(Answer([json.dumps(whole).encode()], headers=JSON))

    answer = chat.say("Hi")

    assert (answer["response"], answer["usage"]["totalTokens"]) == ("Hi.", 7)


@pytest.mark.parametrize("arguments", ['{"query": ', "[1]", '{"query": NaN}', '{"query": "\\u0000"}', "[" * 5000])
def test_it_runs_empty_arguments_and_never_invalid_ones(chat, model, arguments):
    model.script(calls_all((FIND, ""), (FIND, arguments)), says("Done."))

    assert ran(chat.say("Who?")) == [(FIND, False)]
    assert "not a valid JSON object" in tool_results(model.requests[1])[1]
    assert [call["function"]["arguments"] for call in model.requests[1]["messages"][2]["tool_calls"]] == ["{}", "{}"]


def test_it_runs_a_repeated_call_once(chat, model):
    backwards = dict(reversed(a_booking().items()))
    model.script(calls_all(("bookMeetingRoom", a_booking()), ("bookMeetingRoom", backwards)), says("Booked."))

    asked = chat.say("Book")

    assert len(asked["pending"]["calls"]) == 1
    assert ran(chat.settle(asked).json()) == [("bookMeetingRoom", False)]
    first, second = tool_results(model.requests[1])
    assert first == second


def test_it_lists_the_real_names_for_an_unknown_tool(chat, model):
    model.script(calls("lookUp"), says("Sorry."))

    chat.say("Who?")

    assert "no tool named lookUp" in tool_results(model.requests[1])[0]
    assert FIND in tool_results(model.requests[1])[0]


@pytest.mark.parametrize("leak", ['<tool_call>{"name":"clockIn"}</tool_call>', "<｜DSML｜tool_calls>clockIn"])
def test_it_neither_shows_nor_runs_a_leaked_call(people, chat, model, leak):
    model.script(says(*f"Wait. {leak}"), says("1 <", " 2 <"), otherwise=says(leak))

    turn = begin(people.zhang, "Go")

    assert turn.end().response == "1 < 2 <"
    assert "".join(event.text for event in turn.seen if event.kind == "text") == "Wait. 1 < 2 <"
    assert "tool call as text" in chat.send("Go").json()["detail"]
    assert len(model.requests) == 4


def test_it_stores_whatever_characters_a_model_sends(chat, model):
    model.script(says("a\0b\ud800c"))

    assert chat.say("Hi")["response"] == "a\ufffdb\ufffdc"


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
def test_it_keeps_the_base_urls_query_after_the_path(people, model, path):
    model.script(says("Hi."))

    outcome = manage("chat", "E10086", "Hi", **model.settings | {"LLM_BASE_URL": f"{model.url}{path}?api-version=1/"})

    assert (model.paths, "Hi." in outcome.stdout) == (["/v1/chat/completions?api-version=1%2F"], True)
