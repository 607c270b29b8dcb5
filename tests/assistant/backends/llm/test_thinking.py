"""A model's thinking goes back to it as it came, and is never the answer."""

import pytest

from tests.support.clients.chatting import begin
from tests.support.stand_ins.model_server import call_delta, chunk, says, stream

LOOK_UP = call_delta("findEmployees", "{}", id="a", index=0)


def replayed(request):
    message = next(each for each in request["messages"] if each["role"] == "assistant")
    return {name: value for name, value in message.items() if name not in ("role", "tool_calls")}


def shown(turn):
    text = ""
    for event in turn.seen:
        text = "" if event.kind == "text_withdrawn" else text + event.text if event.kind == "text" else text
    return text


@pytest.mark.parametrize(
    ("deltas", "message"),
    [
        ([{"reasoning": "Let me "}, {"reasoning": "look."}], {"content": "", "reasoning": "Let me look."}),
        ([{"reasoning": "Look.", "reasoning_content": "Look."}], {"content": "", "reasoning_content": "Look."}),
        ([{"content": each} for each in "<think>Look.</think>\n\nWait."], {"content": "<think>Look.</think>Wait."}),
    ],
)
def test_it_keeps_thinking_for_the_next_round(chat, model, deltas, message):
    model.script(stream(*(chunk(**delta) for delta in deltas), LOOK_UP), says("Five."))

    assert chat.say("Who?")["response"] == "Five."
    assert replayed(model.requests[1]) == message


@pytest.mark.parametrize("split", [list, lambda text: [text]], ids=["by character", "whole"])
@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("\n<think>Hm, <tool_call>?</think>\n\n1 < 2", "1 < 2"),
        ("Hm, the template opened the tag.\n</think>\n\nFive.", "Five."),
        ("Write <think> and then </think>.", "Write <think> and then </think>."),
        ("<th", "<th"),
    ],
)
def test_it_answers_with_what_follows_the_thinking(people, model, split, text, answer):
    model.script(says(*split(text)))

    turn = begin(people.zhang, "Go")

    assert (turn.end().response, shown(turn)) == (answer, answer)


def test_it_streams_none_of_the_thinking_even_if_that_never_ends(people, model):
    model.script(says(*"<think>Hm"), says(*"<think>Hm</think>Five."))

    turn = begin(people.zhang, "Go")

    assert turn.end().response == "Five."
    assert "".join(event.text for event in turn.seen if event.kind == "text") == "Five."
