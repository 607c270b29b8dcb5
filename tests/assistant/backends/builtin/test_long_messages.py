"""A pattern holds the interpreter lock while it runs, so one slow message would hold up the whole server."""

import cProfile

import pytest

from tests.assistant.backends.builtin.talking import Talk

pytestmark = pytest.mark.any_database


def calls_made(talk, message):
    profile = cProfile.Profile()
    profile.runcall(talk.say, message)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    "repeated",
    ["3号", "订", "通过", "研发部，", "去医院", "8 ", "for x ", "鑫，", "不是A301，", "会", "迟到和", "明天请假，"],
)
def test_its_work_grows_with_the_message_and_no_faster(company, repeated):
    def work(characters):
        return calls_made(Talk(company.hr, confirm=False), "帮我请假" + repeated * (characters // len(repeated)))

    work(10)
    assert 0 < work(480) - work(240) < 2.3 * (work(240) - work(120))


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
    assert "?" in talk.say("明天3点到4点订A301，" * 20)
    assert talk.calls == []


def test_it_does_not_keep_ever_more_as_follow_ups_go_on(company):
    talk = Talk(company.hr)
    talk.say("查 E10086 2025-03 的考勤")
    for _ in range(10):
        talk.say("那上个月呢" + "啊" * 490)
    assert len(str(talk.reply.state)) < 1000
