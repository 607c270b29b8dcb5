"""Providers refuse for many causes under a few statuses. Each is named, and the conversation goes on."""

import json

import pytest

from assistant.caller import Caller
from assistant.turns.service import retry
from tests.support.clients.chatting import Follower, begin, wait
from tests.support.stand_ins.model_server import Answer, calls, fails, refuses, says

RISK = refuses(400, "Content Exists Risk", code="invalid_request_error")
TOO_LONG = refuses(400, "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens.")
THROTTLED = refuses(429, "Allocated quota exceeded, please increase your quota limit.", code="insufficient_quota")


def questions(request):
    return [message["content"] for message in request["messages"] if message["role"] == "user"]


def refusing(word, refusal):
    return lambda request: refusal if word in json.dumps(request["messages"][1:]) else says("Fine.")


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (RISK, "content filter"),
        (
            refuses(400, "Input data may contain inappropriate content.", code="data_inspection_failed"),
            "content filter",
        ),
        (refuses(400, "系统检测到输入或生成内容可能包含不安全或敏感内容", code=1301), "content filter"),
        (Answer([{"error": {"message": "Content Exists Risk"}}]), "content filter"),
        (TOO_LONG, "too long"),
        (refuses(400, "Too much.", code="context_length_exceeded"), "too long"),
        (fails(413), "too long"),
        (says("Half an ans", finish="model_context_window_exceeded"), "too long"),
    ],
)
def test_it_leaves_a_refused_turn_out_of_later_history(chat, model, refusal, cause):
    model.script(otherwise=refusing("Refused", refusal))
    chat.say("First")

    assert cause in chat.send("Refused").json()["detail"]

    assert chat.say("Next")["response"] == "Fine."
    assert questions(model.requests[-1]) == ["First", "Next"]


def test_it_leaves_out_the_result_that_was_refused(chat, model):
    model.script(calls("findEmployees"), otherwise=refusing("E10086", RISK))

    assert chat.send("Who?").status_code == 502
    assert chat.say("Next")["response"] == "Fine."


@pytest.mark.parametrize("refusal", [RISK, TOO_LONG])
def test_it_goes_on_without_earlier_turns_if_they_are_what_is_refused(chat, model, refusal):
    model.script(says("Refused"), otherwise=refusing("Refused", refusal))
    chat.say("First")

    answer, notice = chat.say("Second")["response"].split("\n\n")
    assert (answer, "earlier messages" in notice) == ("Fine.", True)

    assert chat.say("Third")["response"] == "Fine."
    assert [questions(each) for each in model.requests[1:]] == [["First", "Second"], ["Second"], ["Second", "Third"]]
    assert "Earlier messages were cut" in model.requests[-1]["messages"][0]["content"]


def test_it_sends_a_refused_turn_again_when_asked_to_and_keeps_it_if_that_works(people, model):
    model.script(RISK, otherwise=says("Fine."))
    refused = begin(people.zhang, "Harmless")
    refused.end()

    again = wait(retry(Caller(people.zhang, "en"), refused.conversation_id))
    assert Follower(people.zhang, again.turn_id).end().response == "Fine."

    begin(people.zhang, "Next", refused.conversation_id).end()
    assert questions(model.requests[-1]) == ["Harmless", "Next"]


def test_it_retries_a_quota_that_may_be_a_throttle_and_then_names_both_causes(chat, model):
    model.script(THROTTLED, says("Hi."), otherwise=THROTTLED)

    assert chat.say("Hi")["response"] == "Hi."
    detail = chat.send("Again").json()["detail"]
    assert ("per minute" in detail, "balance" in detail, len(model.requests)) == (True, True, 2 + 4)


@pytest.mark.parametrize(
    "refusal",
    [
        refuses(
            429, "You exceeded your current quota. Check your plan and billing details.", code="insufficient_quota"
        ),
        refuses(400, "Access denied, please make sure your account is in good standing.", code="Arrearage"),
        refuses(429, "请充值", code="1113"),
        refuses(429, "Your account is suspended.", type="exceeded_current_quota_error"),
        refuses(429, "No credits remain.", code="credit_balance_exhausted"),
        refuses(403, "Sorry, your account balance is insufficient", code=30001),
        refuses(403, "账户余额不足"),
    ],
)
def test_it_says_that_the_account_is_empty_without_retrying(chat, model, refusal):
    model.script(otherwise=refusal)

    assert ("no balance left" in chat.send("Hi").json()["detail"], len(model.requests)) == (True, 1)


def test_it_does_not_take_a_tools_name_for_a_cause(chat, model):
    model.script(fails(400, "Invalid schema for leaveBalance: its description is too long"))

    assert "LLM_EXTRA_BODY" in chat.send("Hi").json()["detail"]


def test_it_shows_the_status_of_a_proxys_page_and_not_its_source(chat, model):
    page = b"<html>\r\n<head><title>502</title></head><body><center>nginx</center></body></html>"
    model.script(otherwise=Answer([page], 502, {"Content-Type": "text/html"}))

    assert "(HTTP 502: Bad Gateway)" in chat.send("Hi").json()["detail"]
