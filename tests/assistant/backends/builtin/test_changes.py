"""Upkeep by asking, and replies to an open proposal."""

import pytest

from tests.assistant.backends.builtin.talking import Talk
from tests.support.attendance import group, join
from tests.support.people import call

pytestmark = pytest.mark.any_database

EVENING = {"roomId": "B201", "date": "2027-01-13", "startTime": "19:00", "endTime": "20:00"}


def proposed(user, *messages):
    talk = Talk(user, confirm=False)
    for message in messages:
        talk.say(message)
    return talk


@pytest.mark.parametrize(
    ("message", "tool", "arguments"),
    [
        (
            "把张三下周的班改成夜班",
            "setRota",
            {"employeeIds": ["E10086"], "startDate": "2027-01-18", "endDate": "2027-01-22", "shift": "夜班"},
        ),
        (
            "张三和李四明天换班",
            "setRota",
            {"employeeIds": ["E10086", "E10087"], "startDate": "2027-01-14", "swap": True},
        ),
        ("1月8日下雪，全员迟到不算", "excuseAttendance", {"date": "2027-01-08", "everyone": True, "reason": "下雪"}),
        ("给李四加两天年假", "adjustLeaveBalance", {"employeeId": "E10087", "type": "annual", "amount": 2}),
        (
            "Deduct 1 day of annual leave from 李四",
            "adjustLeaveBalance",
            {"employeeId": "E10087", "type": "annual", "amount": -1},
        ),
        (
            "张三下周一调到市场部",
            "saveEmployee",
            {"employeeId": "E10086", "department": "市场部", "effectiveDate": "2027-01-18"},
        ),
        (
            "把张三调到市场部",
            "saveEmployee",
            {"employeeId": "E10086", "department": "市场部", "effectiveDate": "2027-01-13"},
        ),
        ("李四的岗位改成高级后端工程师", "saveEmployee", {"employeeId": "E10087", "position": "高级后端工程师"}),
        ("把李四的上级改成王芳", "saveEmployee", {"employeeId": "E10087", "managerId": "E20001"}),
        ("我昨天下班忘打卡了，18:30走的", "submitRequest", {"type": "correction", "start": "2027-01-12 18:30"}),
        (
            "研发部下周六加班一天",
            "submitRequest",
            {"type": "overtime", "start": "2027-01-23 09:00", "end": "2027-01-23 18:00", "department": "研发部"},
        ),
        (
            "1月25日到1月29日每天晚上10点到凌晨2点加班",
            "submitRequest",
            {"type": "overtime", "start": "2027-01-25 22:00", "end": "2027-01-30 02:00", "daily": True},
        ),
        (
            "每月第一个周一上午10点订A301一小时，到六月底",
            "bookMeetingRoom",
            {"roomId": "A301", "date": "2027-02-01", "startTime": "10:00", "endTime": "11:00"}
            | {"repeat": "monthlyByWeekday", "repeatUntil": "2027-06-30"},
        ),
        (
            "提醒销售部确认12月的考勤",
            "sendReminders",
            {"about": "confirmation", "month": "2026-12", "department": "销售部"},
        ),
    ],
)
def test_it_proposes_the_change_and_words_its_outcome(company, message, tool, arguments):
    talk = proposed(company.hr, message)
    assert talk.write == (tool, arguments)
    assert talk.agree().strip()
    assert not talk.messages[-2].is_error, talk.messages[-2].text


def test_it_changes_a_weeks_shifts_and_leaves_its_rest_days(company):
    join(company.zhang, group("做二休一", "早班|早班|rest", "2027-01-18"), "2027-01-01")
    proposed(company.hr, "把张三下周的班改成夜班").agree()
    days = call(company.hr, "listAttendanceDays", employeeId="E10086", startDate="2027-01-18", endDate="2027-01-24")
    assert [day["shift"] for day in days["items"]] == ["夜班", "夜班", None, "夜班", "夜班", None, "夜班"]


@pytest.mark.parametrize(
    ("reply", "changes"),
    [
        ("改成8点", {"startTime": "20:00", "endTime": "21:00"}),
        ("不对，改成8点", {"startTime": "20:00", "endTime": "21:00"}),
        ("make it 8", {"startTime": "20:00", "endTime": "21:00"}),
        ("改成下午3点", {"startTime": "15:00", "endTime": "16:00"}),
        ("延长到9点", {"endTime": "21:00"}),
        ("换到周五", {"date": "2027-01-15"}),
        ("换A301", {"roomId": "A301"}),
        ("取消", None),
        ("还是取消吧", None),
    ],
)
def test_a_reply_is_about_the_open_proposal_and_not_the_booking_before_it(company, reply, changes):
    talk = proposed(company.zhang, "订A101明天2点到3点")
    talk.agree()
    talk.say("周三晚上7点到8点订B201")
    talk.say(reply)
    assert talk.write == (changes and ("bookMeetingRoom", EVENING | changes))


def test_it_keeps_a_booked_evening_in_the_evening(company):
    talk = proposed(company.zhang, "周三晚上7点到8点订B201")
    number = talk.agree() and talk.results[-1]["bookingId"]
    talk.say("改成8点")
    assert talk.write == ("updateBooking", {"bookingId": number, "startTime": "20:00", "endTime": "21:00"})


def test_only_a_yes_takes_up_a_proposal_after_something_not_understood(company):
    assert proposed(company.zhang, "周三晚上7点到8点订B201", "今天天气不错", "确认").write == (
        "bookMeetingRoom",
        EVENING,
    )
    assert proposed(company.zhang, "周三晚上7点到8点订B201", "今天天气不错", "周五").write is None


@pytest.fixture
def pending(company):
    days = [f"2027-03-{day:02}" for day in range(1, 19) if day % 7 not in (6, 0)]
    return [call(company.zhang, "submitRequest", type="personal", start=day)["requestId"] for day in days]


@pytest.mark.parametrize("reply", ["先不批", "先别批了", "don't approve it yet"])
def test_not_yet_is_no_rejection(company, pending, reply):
    assert proposed(company.manager, f"批准申请{pending[0]}", reply).write is None


def test_all_is_all_fourteen(company, pending):
    assert len(pending) == 14
    talk = proposed(company.manager, "有什么要我审批的", "都批了")
    assert sorted(talk.write[1]["requestIds"]) == sorted(pending)


def test_all_is_of_what_was_listed(company, pending):
    number = call(company.li, "submitRequest", type="annual", start="2027-03-01")["requestId"]
    assert proposed(company.manager, "李四有哪些申请等我批", "都批了").write[1]["requestIds"] == [number]


def test_it_says_that_none_was_approved_and_proposes_the_rest(company, pending):
    talk = proposed(company.manager, "有什么要我审批的", "都批了")
    call(company.hr, "decideRequests", requestIds=pending[:1], approve=False)
    assert talk.agree().startswith("None of them was approved.")
    assert sorted(talk.write[1]["requestIds"]) == sorted(pending[1:])
    assert "Requests approved: 13." in talk.agree()


def test_it_does_not_withdraw_three_days_for_one(company):
    number = call(company.zhang, "submitRequest", type="annual", start="2027-01-18", end="2027-01-20")["requestId"]
    talk = proposed(company.zhang, "取消下周二的年假")
    assert talk.write is None
    talk.say(talk.reply.suggestions[1])
    assert talk.write == ("cancelRequest", {"requestId": number, "fromDate": "2027-01-19"})


def test_it_confirms_the_figures_that_it_shows(company):
    call(company.hr, "sendReminders", about="confirmation", month="2026-12")
    talk = proposed(company.zhang, "12月考勤没问题，确认")
    assert talk.write[1]["figuresKey"] == talk.results[0]["figuresKey"]
    assert talk.agree() == "You have confirmed 2026-12."


@pytest.mark.parametrize(
    ("script", "changes"),
    [
        (["把李四下周二改成夜班", "改成周四"], {"startDate": "2027-01-21"}),
        (["2月8号请一天年假", "改成15号"], {"start": "2027-02-15"}),
        (["下周一请一天年假", "改成周二下午", "换成事假"], {"type": "personal", "start": "2027-01-19", "half": "pm"}),
        (["给李四加两天年假", "改成王芳", "改成3天"], {"employeeId": "E20001", "amount": 3}),
    ],
)
def test_an_amendment_keeps_all_that_it_does_not_name(company, script, changes):
    assert proposed(company.hr, *script).write[1].items() >= changes.items()


@pytest.mark.parametrize(
    "script",
    [
        ["把张三下周的班改成夜班", "张三下周上什么班"],
        ["给李四加两天年假", "王芳的年假"],
        ["订A301明天2点到3点", "把明天晚上A101的预订改到9点"],
        ["研发部1月16日加班一天", "改成半天"],
    ],
)
def test_another_request_or_a_vague_change_does_not_repeat_the_proposal(company, script):
    assert proposed(company.hr, *script).write is None


@pytest.mark.parametrize("message", ["研发部明天加班一天", "我明天加班一天", "我1月15日到1月16日加班两天"])
def test_a_day_of_overtime_on_a_working_day_needs_its_times(company, message):
    talk = proposed(company.hr, message)
    assert (talk.write, talk.reply.text) == (None, "From what time to what time?")


def test_the_times_complete_that_overtime(company):
    talk = proposed(company.hr, "研发部明天加班一天", "晚上7点到9点")
    expected = {"type": "overtime", "start": "2027-01-14 19:00", "end": "2027-01-14 21:00", "department": "研发部"}
    assert talk.write == ("submitRequest", expected)


def test_a_day_of_overtime_on_a_weekday_holiday_is_the_usual_hours(company):
    assert proposed(company.zhang, "申请1月1日加班一天").write[1]["end"] == "2027-01-01 18:00"


def test_it_says_that_a_department_would_be_new(company):
    assert proposed(company.hr, "张三下周一调到战略部").write[1] == {
        "employeeId": "E10086",
        "department": "战略部",
        "newDepartment": True,
        "effectiveDate": "2027-01-18",
    }


def test_it_excuses_a_coming_day_and_not_last_years(company):
    talk = proposed(company.hr, "1月20日团建，全员迟到不算")
    assert talk.write[1]["date"] == "2027-01-20"
    assert "the whole day" in talk.reply.text


@pytest.mark.parametrize("message", ["申请3到5都批了", "申请3号到5号都批了", "approve requests 3 through 5"])
def test_a_range_of_ids_is_all_of_them(company, message):
    assert proposed(company.manager, message).write[1]["requestIds"] == ["3", "4", "5"]
