"""A pattern holds the interpreter lock while it runs, so one slow message would hold up the whole server."""

import cProfile

import pytest

from tests.assistant.backends.builtin.talking import Talk

pytestmark = pytest.mark.any_database


def searches(talk, message):
    profile = cProfile.Profile()
    profile.runcall(talk.say, message)
    return sum(entry.callcount for entry in profile.getstats() if "'search' of 're.Pattern'" in str(entry.code))


@pytest.mark.parametrize(
    "message",
    ["帮我请假" + "3号" * 248, "订" * 490 + "A301", "申请8" + "通过" * 240, "帮我请假" + "㏢" * 496],
    ids=["dates", "verbs", "decisions", "characters that unfold"],
)
def test_it_searches_a_long_message_a_few_times_for_each_character(company, message):
    assert searches(Talk(company.hr, confirm=False), "帮我请假") > 0, "nothing is being counted"
    assert searches(Talk(company.hr, confirm=False), message) < 10 * len(message)


@pytest.mark.parametrize(
    "message",
    [
        "我的" * 240 + "消息啊啊",
        "查" * 490 + "天气",
        "帮" * 480 + "那边那几位新来的实习生们打卡",
        "帮忙" * 240 + "那边那几位新来的实习生们打卡",
        "补" + "一" * 480 + "下加班",
        "please book A301 tomorrow " + "?" * 470 + " or not",
    ],
    ids=["notifications", "balance", "punch", "polite punch", "correction", "question marks"],
)
def test_it_answers_repeated_words_that_could_be_split_in_many_ways(company, message):
    talk = Talk(company.hr, confirm=False)
    assert talk.say(message)
    assert talk.write is None


def test_it_makes_none_of_a_great_many_changes(company):
    talk = Talk(company.hr, confirm=False)
    assert "one change at a time" in talk.say("明天3点到4点订A301，" * 20)
    assert talk.calls == []


def test_it_does_not_read_ever_more_as_follow_ups_go_on(company):
    talk = Talk(company.hr)
    talk.say("查 E10086 2025-03 的考勤")
    for _ in range(10):
        talk.say("那上个月呢" + "啊" * 490)
    assert max(len(getattr(each, "state", {}).get("words", "")) for each in talk.messages) <= 1501
