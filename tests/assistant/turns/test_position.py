"""A punch in the chat gets its position from the browser, and from nothing else."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.models import Turn
from assistant.turns.service import answer_form
from attendance.models import Punch, PunchPlace
from mcp_endpoint.calls import log
from mcp_endpoint.models import ToolCall
from tests.support.clients.chatting import Chat, begin, ran, tool_results, wait
from tests.support.sites import OFFICE, make_site, north, require_sites
from tests.support.stand_ins.model_server import calls, says

pytestmark = pytest.mark.any_database


@pytest.fixture(autouse=True)
def _field_group(people):
    require_sites([people.zhang], make_site(), field_punches=True)


def answer(user, turn, values):
    form = turn.until("form_opened")
    assert "39.95" not in str(list(Turn.objects.values()))
    wait(answer_form(user, turn.conversation_id, form.form_id, values and values | {"accuracy": 10}))
    return form


@pytest.mark.parametrize("named", [{}, {"employeeId": "E10086"}])
def test_it_takes_no_position_from_a_model(people, model, named):
    model.script(calls("clockIn", **OFFICE, **named, note="x"), says("Sorry."))

    assert ran(Chat(people.zhang).say("I am at 39.915, 116.404. Clock me in")) == [("clockIn", True)]

    [tool] = [each["function"] for each in model.requests[0]["tools"] if each["function"]["name"] == "clockIn"]
    assert list(tool["parameters"]["properties"]) == ["employeeId", "note"]
    assert "/attendance/" in tool_results(model.requests[1])[0]
    assert not Punch.objects.exists()


@pytest.mark.parametrize("named", [{}, {"employeeId": "张三"}])
def test_it_asks_the_page_and_tells_neither_the_model_nor_the_log(people, model, named):
    model.script(calls("clockIn", **OFFICE, **named), says("Done."))
    turn = begin(people.zhang, "Clock me in")
    answer(people.zhang, turn, north(4321))
    second = answer(people.zhang, turn, {"latitude": 39.954321, "longitude": 116.412345, "note": "拜访客户"})
    assert turn.end().status == "answered"

    assert "4.32 km from 总部" in second.message
    assert PunchPlace.objects.values_list("latitude", "note").get() == (39.954321, "拜访客户")
    log.flush()
    logged = str(list(ToolCall.objects.values("arguments", "cause")))
    assert "39.95" not in json.dumps(model.requests) + str(list(Turn.objects.values())) + logged
    assert not any(each in logged for each in ("4.32", "拜访客户"))


def test_it_lets_the_refusal_stand_if_the_person_declines(people):
    turn = begin(people.zhang, "Clock me in")
    answer(people.zhang, turn, None)
    assert "needs your position" in turn.end().response
    assert not Punch.objects.exists()


def test_it_stamps_the_punch_when_the_position_comes(people):
    spoke = timezone.now() - timedelta(minutes=4)
    turn = begin(people.zhang, "Clock me in", arrived_at=spoke)
    answer(people.zhang, turn, OFFICE)
    turn.end()
    assert Punch.objects.get().time > spoke + timedelta(minutes=3)


@pytest.mark.parametrize(
    ("message", "tools"),
    [
        *((each, ["clockIn"]) for each in ("外勤打卡", "帮我打个外勤卡", "field punch")),
        *((each, ["getAttendanceRules"]) for each in ("我在哪里打卡", "打卡地点", "Where do I clock in?")),
    ],
)
def test_it_reads_the_words_for_sites_without_a_model(chat, message, tools):
    reply = chat.say(message)
    assert [name for name, _failed in ran(reply)] == tools
    assert "总部" in reply["response"]


@pytest.mark.parametrize(
    "message", ["我今天外勤打卡了吗", "谁外勤打卡了", "外勤打卡记录", "怎么外勤打卡", "不要外勤打卡", "可以外勤打卡吗"]
)
def test_it_takes_no_talk_of_field_punches_for_one(chat, message):
    assert "clockIn" not in dict(ran(chat.say(message)))
