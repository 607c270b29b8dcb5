import re
from datetime import date

import pytest

from assistant.agent.messages import Question, Reply
from assistant.backends.builtin.interpreter import LONGEST_MESSAGE
from assistant.backends.builtin.parsing.text import data_file
from attendance.models import Shift
from attendance.scheduling.shifts import save_shift
from mcp_endpoint.registry import all_tools
from officeportal.company import access
from tests.assistant.backends.builtin.talking import Talk
from tests.support.needs import ROOT
from tests.support.people import call, hire

pytestmark = pytest.mark.any_database

TOMORROW = {"roomId": "A301", "date": "2027-01-14", "startTime": "14:00", "endTime": "15:00"}
BOOK = "订A301明天2点到3点"


def talk(user, script, **options):
    """The conversation after these messages, which stand between slashes."""
    conversation = Talk(user, **options)
    for message in script.split(" / "):
        conversation.say(message)
    return conversation


@pytest.mark.parametrize(
    ("script", "tool", "arguments"),
    [
        ("订A301 / 明天两点到三点", "bookMeetingRoom", TOMORROW),
        ("我要订会议室 / 明天 / 下午2点 / 一个小时 / A301", "bookMeetingRoom", TOMORROW),
        ("book a room with a projector / tomorrow / 2pm / until 3 / the first one", "bookMeetingRoom", TOMORROW),
        ("订A301 2月30日 2点到3点 / 明天", "bookMeetingRoom", TOMORROW),
        ("订A301 / 明天两点到三点有人用吗 / 那就订吧", "bookMeetingRoom", TOMORROW),
        ("B201明天的安排 / A301呢 / 订下午2点到3点", "bookMeetingRoom", TOMORROW),
        ("订A301明天下午2点到3点，两小时 / 2点到3点", "bookMeetingRoom", TOMORROW),
        (
            "每周四2点到3点订A301 / 2月底",
            "bookMeetingRoom",
            TOMORROW | {"repeat": "weekly", "repeatUntil": "2027-02-28"},
        ),
        ("请假 / 年假 / 下周一", "submitRequest", {"type": "annual", "start": "2027-01-18"}),
        ("请半天假 / 事假 / 明天 / 下午", "submitRequest", {"type": "personal", "start": "2027-01-14", "half": "pm"}),
        ("补卡 / 昨天 / 下午6点", "submitRequest", {"type": "correction", "start": "2027-01-12 18:00"}),
        (
            "申请加班 / 今晚 / 7点到9点",
            "submitRequest",
            {"type": "overtime", "start": "2027-01-13 19:00", "end": "2027-01-13 21:00"},
        ),
        (
            "1月25日到1月29日每天17点到18点请假 / 事假",
            "submitRequest",
            {"type": "personal", "start": "2027-01-25 17:00", "end": "2027-01-29 18:00", "daily": True},
        ),
        ("帮张伟打卡 / 研发部的", "clockIn", {"employeeId": "E10090"}),
        ("新增员工 / E10099 / 赵六", "saveEmployee", {"employeeId": "E10099", "name": "赵六"}),
        (
            "昨天全员免考勤 / 门禁系统升级",
            "excuseAttendance",
            {"date": "2027-01-12", "everyone": True, "reason": "门禁系统升级"},
        ),
        (
            "给研发部申请加班 / 周六 / 9点到18点",
            "submitRequest",
            {"type": "overtime", "start": "2027-01-16 09:00", "end": "2027-01-16 18:00", "department": "研发部"},
        ),
        ("我是销售部的，请假 / 事假 / 明天", "submitRequest", {"type": "personal", "start": "2027-01-14"}),
        ("封账 / 12月", "closeMonth", {"month": "2026-12"}),
    ],
)
def test_it_asks_for_what_is_missing_and_writes_only_then(company, script, tool, arguments):
    *opening, last = script.split(" / ")
    conversation = talk(company.hr, " / ".join(opening))
    assert not any(each.kind == "step" and each.writes and not each.is_error for each in conversation.messages)
    conversation.say(last)
    assert conversation.write == (tool, arguments)


@pytest.mark.parametrize(
    ("message", "left"),
    [("cancel my leave from January 20", "2027-01-18 to 2027-01-19"), ("撤销1月19日起的年假", "2027-01-18 (")],
)
def test_it_cancels_only_the_end_of_leave_from_a_day_on(company, message, left):
    call(company.zhang, "submitRequest", type="annual", start="2027-01-18", end="2027-01-20")
    assert left in Talk(company.zhang).say(message)


@pytest.mark.parametrize(
    ("script", "tool", "arguments"),
    [
        ("张三这个月的考勤 / 那上个月呢", "checkAttendance", {"employeeId": "E10086", "month": "2026-12"}),
        ("张三12月的考勤 / 李四呢", "checkAttendance", {"employeeId": "E10087", "month": "2026-12"}),
        ("李四的考勤 / 他年假还剩几天", "getLeaveBalance", {"employeeId": "E10087", "type": "annual"}),
        (
            "Show 李四's requests / How many days did he attend in March?",
            "checkAttendance",
            {"employeeId": "E10087", "month": "2026-03"},
        ),
        (
            "李四12月的考勤 / which days was he late?",
            "listAttendanceDays",
            {"employeeId": "E10087", "startDate": "2026-12-01", "endDate": "2026-12-31", "status": "late"},
        ),
        ("张伟的考勤 / 第二个", "checkAttendance", {"employeeId": "E20002"}),
        ("A301明天的安排 / 后天呢 / B201呢", "queryRoomSchedule", {"roomId": "B201", "date": "2027-01-15"}),
        (
            "who was late yesterday / and today? / what about 销售部",
            "listAttendanceDays",
            {"department": "销售部", "startDate": "2027-01-13", "endDate": "2027-01-13", "status": "late"},
        ),
    ],
)
def test_it_carries_context_over(company, script, tool, arguments):
    assert talk(company.hr, script).calls[-1] == (tool, arguments)


@pytest.mark.parametrize(
    "message", ["A101 明天的安排", "A101安排", "schedule of A101", "the schedule for A101", "A101's schedule"]
)
def test_it_takes_a_rooms_schedule_for_a_question_after_a_list_of_free_rooms(company, message):
    talk = Talk(company.zhang)
    talk.say("明天下午2点到3点有哪些空会议室")
    talk.say(message)
    assert [tool for tool, _arguments in talk.calls] == ["queryRoomSchedule"]


def test_it_moves_and_cancels_what_was_just_booked(company):
    conversation = talk(company.zhang, f"{BOOK} / 推迟半小时 / 换到B201")
    [booking] = call(company.zhang, "listBookings")["items"]
    assert (booking["roomId"], booking["startTime"], booking["endTime"]) == ("B201", "14:30", "15:30")
    conversation.say("还是取消吧")
    assert call(company.zhang, "listBookings")["items"] == []


def test_it_amends_a_proposal_that_was_not_confirmed(company):
    assert talk(company.zhang, f"{BOOK} / 改成4点", confirm=False).write[1] == TOMORROW | {
        "startTime": "16:00",
        "endTime": "17:00",
    }
    assert talk(company.zhang, "明天请年假 / 改成病假", confirm=False).write[1] == {
        "type": "sick",
        "start": "2027-01-14",
    }


@pytest.mark.parametrize(
    "script",
    [
        "订A301 / 算了 / 明天两点到三点",
        "订A301 / 我年假还剩几天 / 明天两点到三点",
        "订A301 / 明天两点到三点不行",
        f"{BOOK} / 后天",
        f"{BOOK} / 删除聊天记录",
        f"{BOOK} / cancel my gym membership",
        f"{BOOK} / move my dentist appointment to 4pm",
        f"{BOOK} / 取消明天的加班",
        *("订A101明天和后天2点到3点", "订A101和A301明天2点到3点", "订A101明天2点到3点和4点到5点"),
        *("book A101 tomorrow 2-3pm EST", "book A101 tomorrow at ten to three for an hour"),
        *("请年假下周一和下周三", "下周一到周五请年假，周三除外", "请年假到下周三", "从明天开始请病假"),
        *("明天上午请年假，下午请事假", "下周一到周三上午请年假", "请3天年假，1月25到26号", "未来几天请年假"),
        *("把我明天的请假改到后天", "把申请12改到下周一", "帮我同事请明天的病假", "帮我表弟打卡"),
        *("put in sick leave for my colleague tomorrow", "帮我打卡然后订A101明天2点到3点"),
        "close the door in December",
    ],
)
def test_it_does_not_guess(company, script):
    assert talk(company.hr, script).write is None


@pytest.mark.parametrize(
    "message", ["我同意你的看法", "除了申请{}其他都批", "approve all but {}", "I accept that {} is a lot"]
)
def test_it_does_not_fall_on_the_only_open_request(company, message):
    number = call(company.zhang, "submitRequest", type="annual", start="2027-01-18")["requestId"]
    conversation = talk(company.manager, message.format(number))
    assert conversation.write is None
    conversation.say("张三的年假批了吧")
    assert conversation.write == ("decideRequests", {"requestIds": [number], "approve": True})


@pytest.mark.parametrize("message", ["Why was D102 late on Jan 12?", "How much annual leave does D102 have left?"])
def test_it_takes_a_short_code_for_a_person_where_the_topic_is_one(company, message):
    hire("D102", "孙丽", "财务部")
    assert talk(company.hr, message).calls[-1][1]["employeeId"] == "D102"


def test_it_reads_for_everyone_when_the_asker_has_no_record(company):
    [(tool, arguments)] = talk(company.admin, "2026年5月有哪些考勤异常").calls
    assert (tool, arguments["everyone"], arguments["status"]) == ("listAttendanceDays", True, "anyException")


@pytest.mark.parametrize("message", ["他上个月的考勤", "上个月谁比张三迟到多", "陈明的团队上个月谁迟到了"])
def test_it_does_not_show_one_persons_figures_for_anothers(company, message):
    assert talk(company.hr, message).calls == []


def test_it_finds_a_name_that_ends_like_a_word(company):
    hire("E30003", "李春来", "财务部")
    assert "E30003" in Talk(company.hr).say("李春来上个月的考勤")


@pytest.mark.parametrize("language", [0, 1], ids=["English", "Chinese"])
def test_it_understands_each_example_that_it_gives(company, language):
    examples = data_file("examples")
    for frame, texts in examples["orders"].items():
        context = talk(company.hr, texts[language], confirm=False).reply.state["context"]
        assert context.get("frame") == frame or context["phase"] == "dropped", texts
    for button in examples["buttons"]:
        conversation = talk(company.hr, button["say"][language], confirm=False)
        assert conversation.write is None, "a press must not change anything"
        assert conversation.calls or conversation.reply.state["context"].get("asked"), button


@pytest.mark.parametrize(
    ("message", "words", "offer"),
    [
        ("上个月实习生谁迟到了", "实习生", "Who was late most often this month?"),
        ("快下班了，上海那边上个月的考勤", "上海", "Show my attendance for last month"),
        ("A301漏水", "漏水", "Which rooms are free tomorrow from 2 to 3 pm?"),
        ("Book Kilimanjaro room tomorrow 2-3pm", "Kilimanjaro", "Book a meeting room"),
    ],
)
def test_it_names_what_it_did_not_understand_and_offers_the_nearest(company, message, words, offer):
    conversation = talk(company.hr, message)
    assert conversation.calls == []
    assert f"I did not understand “{words}”" in conversation.reply.text
    assert offer in conversation.reply.suggestions


def test_it_offers_only_what_the_asker_can_use(company):
    assert "What is waiting for my approval?" in talk(company.manager, "中午吃什么").reply.suggestions
    assert "What is waiting for my approval?" not in talk(company.zhang, "中午吃什么").reply.suggestions


def test_it_says_what_it_passed_over(company):
    assert "I left “要发小礼品” out" in Talk(company.hr).say("上月全勤的都有谁，要发小礼品")


def test_it_knows_a_leavers_name_only_for_hr(company):
    hire("E30009", "钱多多", "财务部", end_date=date(2026, 6, 30))
    assert "E30009" in Talk(company.hr).say("钱多多的工号")
    assert "E30009" not in Talk(company.zhang).say("钱多多的工号")


def test_it_knows_the_companys_own_names_as_soon_as_they_exist(company):
    assert talk(company.hr, "给李四排明天的大夜", confirm=False).write is None
    save_shift(access.operator(), Shift(name="大夜", hours="00:00-08:00"))
    assert talk(company.hr, "给李四排明天的大夜", confirm=False).write[1]["shift"] == "大夜"


def test_it_goes_on_with_a_conversation_of_the_first_release(company):
    conversation = Talk(company.zhang)
    conversation.messages = [Question(text="订A301"), Reply(text="?", state={"intent": "book", "words": "订Ⓡ"})]
    conversation.say("年假还剩几天")
    assert conversation.calls == [("getLeaveBalance", {"type": "annual"})]


def test_it_keeps_peoples_text_from_becoming_markdown(company):
    call(company.li, "bookMeetingRoom", **TOMORROW, subject="[x](http://a.example) <b>")
    assert r"\[x\](http://a.example) \<b\>" in Talk(company.zhang).say("A301 tomorrow")


def test_it_explains_a_read_only_token_and_a_long_message(company):
    assert "read-only" in Talk(company.zhang, read_only=True).say("clock me in")
    assert str(LONGEST_MESSAGE) in Talk(company.zhang).say("打卡" * LONGEST_MESSAGE)


def test_it_understands_the_documented_example_of_each_tool(company):
    rows = re.findall(r"^\| `(\w+)` \| (.+) \| (.+) \|$", (ROOT / "docs/interpreter.md").read_text(), re.MULTILINE)
    assert {tool for tool, *_examples in rows} == all_tools().keys()
    for tool, *examples in rows:
        for example in examples:
            assert [name for name, _ in talk(company.hr, example, confirm=False).calls][-1:] == [tool], example


@pytest.mark.parametrize(
    ("message", "name", "value"),
    [
        ("Book B201 next Friday 10:00 for 90 minutes, subject Budget review", "subject", "Budget review"),
        ("Book B201 tomorrow 2-3pm with the title Kick-off", "subject", "Kick-off"),
        ("把请求 999 批了", "requestIds", ["999"]),
        ("谁在销售部", "department", "销售部"),
    ],
)
def test_it_reads_loosely_labelled_details(company, message, name, value):
    assert talk(company.hr, message, confirm=False).calls[-1][1][name] == value


@pytest.mark.parametrize(
    ("message", "writes"),
    [
        ("Could you book A101 on Friday, 9:30 till 10:15? Thanks!", True),
        ("Could you book A101 on Friday, 9:30 till 10:15??", True),
        ("能帮我订A101，周五9点到10点？？谢谢", True),
        ("Please cancel booking 12. Right one? Let me check", False),
        ("帮我取消预订12。确定？我再看看", False),
        ("帮我打卡。现在？再想想", False),
    ],
)
def test_it_takes_only_a_closing_question_mark_for_manners(company, message, writes):
    assert bool(talk(company.hr, message, confirm=False).write) == writes


@pytest.mark.parametrize(
    ("script", "arguments"),
    [
        ("我的通知", {}),
        ("帮我看下最新的通知", {}),
        ("有新消息吗？", {"unread": True}),
        ("Do I have any unread notifications?", {"unread": True}),
        *((script, None) for script in ["通知李四明天开会", "李四的通知", "昨天的通知", "我的通知 / 那李四呢"]),
        ("What is my notice period?", None),
    ],
)
def test_it_lists_notifications_only_when_all_that_is_asked_for_is_ones_own(company, script, arguments):
    assert dict(talk(company.hr, script, confirm=False).calls).get("listNotifications") == arguments


@pytest.mark.parametrize(("reply", "index"), [("{}", 1), ("{}吧。", 1), ("第一个", 0), ("the last one", 1)])
def test_it_takes_a_number_or_a_place_for_which_booking(company, reply, index):
    ids = [
        call(company.zhang, "bookMeetingRoom", **TOMORROW | {"roomId": room})["bookingId"] for room in ("A101", "A301")
    ]
    conversation = talk(company.zhang, f"取消我明天的会 / {reply.format(ids[1])}", confirm=False)
    assert conversation.write == ("cancelBooking", {"bookingId": ids[index]})
