import json
from datetime import datetime
from zoneinfo import ZoneInfo

import time_machine

from assistant.agent import history, loop
from assistant.backends.llm.system import RULES
from tests.support.clients.chatting import Chat, offered, ran, tool_results
from tests.support.people import hire
from tests.support.stand_ins.model_server import calls, calls_all, says

LI = {"employeeId": "E10087", "name": "李四", "department": "研发部"}
LI |= {"position": "", "manager": "陈明", "managerId": "E10002"}


def test_it_answers_one_tool_use_in_two_model_requests(chat, model):
    model.script(calls("findEmployees", query="李四"), says("She is ", "E10087."))

    answer = chat.say("Who is 李四?")

    result = {"items": [LI], "total": 1, "warnings": []}
    assert answer == {
        "response": "She is E10087.",
        "conversationId": chat.conversation_id,
        "toolCalls": [{"name": "findEmployees", "arguments": {"query": "李四"}, "result": result, "isError": False}],
        "pending": None,
        "suggestions": [],
        "usage": {"requests": 2, "promptTokens": 200, "completionTokens": 20, "totalTokens": 220},
    }
    assert "bookMeetingRoom" in offered(model.requests[0])
    assert [json.loads(text) for text in tool_results(model.requests[1])] == [result]


def test_it_calls_tools_as_the_person_chatting(people, model):
    model.script(calls("checkAttendance", employeeId="E10086", month="2025-03"), says("I may not."))

    answer = Chat(people.li).say("Show the attendance of E10086")

    assert ran(answer) == [("checkAttendance", True)]
    assert answer["toolCalls"][0]["result"]["kind"] == "forbidden"
    assert tool_results(model.requests[1])[0].startswith("Error: You do not have permission")


def test_it_replays_the_conversation(chat, model):
    model.script(calls("findEmployees"), says("Five people."), says("Yes."))
    chat.say("Who works here?")

    chat.say("Is that all?")

    roles = [message["role"] for message in model.requests[2]["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "assistant", "user"]


@time_machine.travel(datetime(2025, 9, 25, 9, 30, tzinfo=ZoneInfo("Asia/Shanghai")))
def test_it_tells_the_model_who_asks_and_the_calendar_after_the_rules(people, model):
    model.script(says("好。"))

    Chat(people.manager).say("下周三是几号")

    system = model.requests[0]["messages"][0]["content"]
    assert system.startswith(RULES)
    assert (
        "Next week (下周): Mon 周一 2025-09-29, Tue 周二 2025-09-30, Wed 周三 2025-10-01 (off National Day)" in system
    )
    assert "Sun 周日 2025-09-28 (working day)" in system
    assert system.splitlines()[-3:] == [
        "You are talking to 陈明, employee ID E10002, department 研发部. Role: manager.",
        "Answer in the language that they write in; when in doubt, in Simplified Chinese.",
        "It is now Thursday 2025-09-25 09:30 (Asia/Shanghai).",
    ]


def test_it_ends_a_model_that_never_stops_calling(chat, model):
    model.script(otherwise=lambda request: calls("findEmployees"))

    answer = chat.say("Go")

    assert len(model.requests) == loop.ROUNDS
    assert "tools" not in model.requests[-1]
    assert "limit on tool calls" in model.requests[-1]["messages"][0]["content"]
    assert len(answer["toolCalls"]) == loop.ROUNDS - 1
    assert "limit of 10 rounds" in answer["response"]
    model.script(says("Hello."))
    assert chat.say("Hello")["response"] == "Hello."


def test_it_caps_the_calls_of_one_round(chat, model):
    model.script(calls_all(*[("findEmployees", {"offset": number}) for number in range(22)]), says("Done."))

    answer = chat.say("Go")

    assert [call["arguments"]["offset"] for call in answer["toolCalls"]] == list(range(20))
    assert tool_results(model.requests[1])[20:] == ["Error: Not run: only 20 calls run in one round."] * 2


def test_it_cuts_a_long_list_for_the_model_only_and_says_so(chat, model):
    for number in range(60):
        hire(f"X{number:03}", "名" * 90, "部" * 90 + "/" + "组" * 90)
    model.script(calls("findEmployees", query="X0", limit=500), says("Many."))

    answer = chat.say("List everyone")

    shown, note = tool_results(model.requests[1])[0].split("\n")
    assert len(shown) <= history.RESULT_CHARACTERS
    assert json.loads(shown)["total"] == len(answer["toolCalls"][0]["result"]["items"]) == 60
    assert f"cut to the first {len(json.loads(shown)['items'])} of 60" in note


def test_it_trims_history_by_whole_turns_and_says_so(chat, model):
    model.script(otherwise=lambda request: says("Ok.") if request["messages"][-1]["role"] == "tool" else calls("x"))

    for number in range(9):
        chat.say(str(number) * 7000)

    system, *messages = model.requests[-1]["messages"]
    assert [message["content"][0] for message in messages if message["role"] == "user"] == list("345678")
    assert messages[0]["role"] == "user"
    assert "Earlier messages were cut" in system["content"]
