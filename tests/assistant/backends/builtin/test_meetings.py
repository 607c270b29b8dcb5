"""Invitees, series on several weekdays, declining and check-in. Today is Wednesday 2027-01-13, at 10:00."""

import json
import re
from pathlib import Path
from string import Template

import pytest

from tests.assistant.backends.builtin.scoring import score
from tests.assistant.backends.builtin.talking import Talk
from tests.assistant.backends.builtin.test_dialogues import BOOK, TOMORROW, talk
from tests.support.people import call, hire
from tests.support.rooms import add_room

pytestmark = pytest.mark.any_database

ZHANG, LI, WANG = "E10086", "E10087", "E20001"
SERIES = {
    **{"roomId": "A301", "date": "2027-01-19", "startTime": "10:00", "endTime": "11:00"},
    **{"repeat": "weekly", "repeatUntil": "2027-03-31", "weekdays": ["tue", "thu"]},
}


@pytest.fixture
def meeting(company):
    """The number of 张三's meeting tomorrow, to which 李四 is invited."""
    return call(company.zhang, "bookMeetingRoom", **TOMORROW, subject="需求评审", invitees=[LI])["bookingId"]


@pytest.fixture
def series(company):
    return call(company.zhang, "bookMeetingRoom", **SERIES, subject="项目例会", invitees=[LI])["bookingId"]


@pytest.fixture
def due(company):
    """A meeting that waits for its check-in."""
    add_room("C301", check_in_minutes=10)
    when = {"date": "2027-01-13", "startTime": "10:05", "endTime": "11:00"}
    return call(company.zhang, "bookMeetingRoom", roomId="C301", **when, invitees=[LI])["bookingId"]


@pytest.mark.parametrize(
    ("message", "more"),
    [
        ("从下周起每周二和周四上午10点到11点订A301开项目例会，到3月底，邀请李四和王芳", {"subject": "项目例会"}),
        ("下周开始每周二、四10点到11点订A301，到3月31日，叫上李四、王芳", {}),
        ("从1月19日起每周二四10:00-11:00和李四、王芳在A301开会，帮我订到3月底", {}),
        ("订A301，从下周一起每周二周四10点到11点，到3月底为止，参会人：李四，王芳", {}),
        ("从下周起每周二和每周四10点订A301一小时，到3月底，李四和王芳参加", {}),
        (
            "Book A301 every Tuesday and Thursday 10-11 until 31 March and invite E10087 and E20001",
            {"date": "2027-01-14"},
        ),
        ("From next week, book A301 Tuesdays and Thursdays 10-11am with 李四 and 王芳 until the end of March", {}),
        ("Book A301 every Tue/Thu from 10 to 11, starting 19 Jan, until 31 March. Invitees: E10087, E20001", {}),
        (
            "Book A301 weekly on Tuesday and Thursday 10-11 from 18 Jan to March 31, topic Sync and invite 李四, 王芳",
            {"subject": "Sync"},
        ),
    ],
)
def test_it_books_a_series_on_two_weekdays_with_two_invitees(company, message, more):
    conversation = talk(company.zhang, message)
    assert conversation.write == ("bookMeetingRoom", SERIES | {"invitees": [LI, WANG]} | more)
    assert "invited: 李四, 王芳" in conversation.reply.text
    assert call(company.wang, "listBookings")["total"] == len(conversation.results[-1]["occurrences"]) > 15


@pytest.mark.parametrize(
    ("words", "first", "last", "weekdays"),
    [
        ("每周一三五9点到10点，到2月底", "01-15", "02-28", "mon wed fri"),
        ("每周一三五11点到12点，到2月底", "01-13", "02-28", "mon wed fri"),
        ("每周一到周四9点到10点，到2月底", "01-14", "02-28", "mon tue wed thu"),
        ("每周二三点到四点，到2月底", "01-19", "02-28", ""),
        ("每周二四两点到三点，共5次", "01-14", "01-28", "tue thu"),
        ("every Mon, Wed and Fri 2-3pm for 2 weeks", "01-13", "01-26", "mon wed fri"),
        ("every other Tuesday and Thursday 2-3pm, 4 times", "01-14", "02-09", "tue thu"),
        ("every Tuesday 2-3pm until Feb 28 / and every Thursday", "01-14", "02-28", "tue thu"),
        ("every Wednesday 9-10am until Feb 28", "01-20", "02-28", ""),
        ("每月第一个周一9点到10点，共3次", "02-01", "04-05", ""),
    ],
)
def test_it_reads_the_days_of_a_series(company, words, first, last, weekdays):
    _tool, sent = talk(company.zhang, f"book A301 {words}", confirm=False).write
    assert (sent["date"][5:], sent["repeatUntil"][5:], sent.get("weekdays", [])) == (first, last, weekdays.split())


@pytest.mark.parametrize(
    ("script", "who"),
    [
        (f"帮张三{BOOK}，邀请李四", {"organizerId": ZHANG, "invitees": [LI]}),
        (f"帮张三{BOOK}，邀请我和李四", {"organizerId": ZHANG, "invitees": ["E10001", LI]}),
        (f"帮张三{BOOK} / 再邀请李四 / 再叫上王芳", {"organizerId": ZHANG, "invitees": [LI, WANG]}),
        (f"{BOOK}，邀请李四 / 改成邀请王芳", {"invitees": [WANG]}),
        (f"{BOOK}和李四开会", {"invitees": [LI]}),
        ("Book A301 tomorrow 2-3pm for 张三 with 李四", {"organizerId": ZHANG, "invitees": [LI]}),
        ("Book A301 tomorrow 2-3pm for me and 李四", {"invitees": [LI]}),
        ("Invite 1042 and Priya to a meeting in A301 tomorrow 2-3pm", {"invitees": ["1042", "1043"]}),
        ("约李四明天2点到3点开会 / A301", {"invitees": [LI]}),
        (f"{BOOK}，邀请张伟和李四 / E20002", {"invitees": ["E20002", LI]}),
        (f"帮张三{BOOK}，邀请张伟 / 研发部的", {"organizerId": ZHANG, "invitees": ["E10090"]}),
        (f"{BOOK}，邀请 / 李四和王芳", {"invitees": [LI, WANG]}),
    ],
)
def test_it_tells_invitees_from_the_organiser(company, script, who):
    assert talk(company.hr, script, confirm=False).write == ("bookMeetingRoom", TOMORROW | who)


def test_it_asks_about_each_namesake_in_turn(company):
    hire("E30005", "赵磊", "财务部")
    conversation = talk(company.zhang, f"{BOOK}，邀请张伟和赵磊 / 第二个")
    assert conversation.write is None
    conversation.say("第一个")
    assert conversation.write[1]["invitees"] == ["E20002", "E10091"]


@pytest.mark.parametrize(
    "script",
    [
        *(f"{BOOK}，{more}" for more in ("邀请李四和王五", "邀请李四，马云", "邀请研发部", "不要邀请李四", "邀请张伟")),
        *(f"{BOOK}，{more}" for more in ("邀请李四和小明开会", "邀请李四和我们组", "邀请李四的团队", "别叫李四")),
        f"{BOOK}，邀请李四 / 还有王芳",
        "Book A301 tomorrow 2-3pm and invite 李四 and Bob",
        "Book A301 tomorrow 2-3pm and invite everyone but 李四",
        "Book A301 tomorrow 2-3pm with Bob and 李四",
        "Book A301 every Tuesday and every other Thursday 4-5pm until Feb 25",
        "Book A301 every Tuesday and next Thursday 4-5pm until Feb 25",
        "check me in, I have a meeting at 10 / until 11 / A301",
        "李四邀请我明天2点到3点在A301开会",
        "订A301每周二10点和每周四3点，到3月底",
        "订A301每周二10点到11点，还有周四，到3月底",
        "每月1号和15号10点到11点订A301，到6月底",
    ],
)
def test_it_books_nothing_when_a_person_or_a_day_is_in_doubt(company, script):
    assert talk(company.hr, script, confirm=False).write is None


@pytest.mark.parametrize(
    ("message", "invitees"),
    [
        *((each, [LI, WANG]) for each in ("邀请王芳参加明天的会", "把王芳加到预订{}", "预订{}加上王芳")),
        *((each, [LI, WANG]) for each in ("Add 王芳 to booking {}", "Invite E20001 to my meeting tomorrow")),
        *((each, [LI, WANG]) for each in ("请王芳参加明天的需求评审", "我的预订 / 再邀请王芳")),
        *((each, []) for each in ("把李四从预订{}里去掉", "Remove 李四 from booking {}", "预订{}去掉李四")),
        *((each, []) for each in ("删除预订{}的李四", "delete 李四 in booking {}")),
        *((each, []) for each in ("Uninvite 李四 from my meeting tomorrow", "清空预订{}的参会人")),
        *((each, []) for each in ("Remove everyone from booking {}", "my bookings / remove 李四")),
        *((each, [WANG]) for each in ("预订{}的参会人改成王芳", "Change the invitees of booking {} to 王芳")),
        ("邀请张伟参加预订{} / E20002", [LI, "E20002"]),
    ],
)
def test_it_sends_the_whole_new_list_of_invitees(company, meeting, message, invitees):
    conversation = talk(company.zhang, message.format(meeting))
    assert conversation.write == ("updateBooking", {"bookingId": meeting, "invitees": invitees})
    assert conversation.reply.text.startswith("Changed.")


@pytest.mark.parametrize(
    "message",
    [
        *("Remove 王芳 from booking {}", "Remove him from booking {}", "Remove them from booking {}"),
        *("Remove Bob from booking {}", "把我从预订{}去掉", "预订{}的参会人李四改成王芳", "取消预订{}的邀请"),
        *("Add 王芳 to booking {} and remove 李四", "Move booking {} to 4pm and invite 王芳", "李四不参加明天的会"),
        *("明天的会我去不了", "李四参加明天的会吗", "预订{}把李四删了", "cancel 李四 from booking {}"),
        *("预订{}撤掉李四", "my bookings / remove him", "李四不参加明天的需求评审了，把他去掉"),
    ],
)
def test_words_about_invitees_never_cancel_the_meeting(company, meeting, message):
    assert talk(company.zhang, message.format(meeting)).write is None


@pytest.mark.parametrize(
    ("message", "tool", "arguments"),
    [
        ("取消预订{}，原因：客户改期", "cancelBooking", {"reason": "客户改期"}),
        ("Cancel booking {} because the client is ill", "cancelBooking", {"reason": "client is ill"}),
        ("我去不了，取消明天的会", "cancelBooking", {"reason": "我去不了"}),
        ("预订{}人数改成0", "updateBooking", {"attendees": 0}),
        ("取消我和李四的会", "cancelBooking", {}),
        ("Move booking {} to B201, reason: too small", "updateBooking", {"roomId": "B201", "reason": "too small"}),
        ("Move my meeting with 李四 to B201", "updateBooking", {"roomId": "B201"}),
        ("预订{}的主题改成周会", "updateBooking", {"subject": "周会"}),
        ("清空预订{}的人数", "updateBooking", {"attendees": 0}),
        ("Clear the head count of booking {}", "updateBooking", {"attendees": 0}),
    ],
)
def test_it_passes_on_a_reason_and_clears_a_head_count(company, meeting, message, tool, arguments):
    call(company.zhang, "bookMeetingRoom", **TOMORROW | {"date": "2027-01-15"})
    assert talk(company.zhang, message.format(meeting)).write == (tool, {"bookingId": meeting} | arguments)


@pytest.mark.parametrize(
    ("message", "last"),
    [
        ("把项目例会延长到4月底", "2027-04-30"),
        ("预订{}重复到4月15日", "2027-04-15"),
        ("预订{}改成到2月底结束", "2027-02-28"),
        ("把预订{}延长两周 / 4月15日", "2027-04-15"),
        ("Extend booking {} until 30 April", "2027-04-30"),
        ("Change the end date of booking {} to 26 February", "2027-02-26"),
        ("End the series of booking {} on 26 February", "2027-02-26"),
    ],
)
def test_it_moves_the_end_of_a_series_and_no_meeting(company, series, message, last):
    tool, sent = talk(company.zhang, message.format(series)).write
    assert (tool, sent.keys() - {"scope"}, sent["repeatUntil"]) == ("updateBooking", {"bookingId", "repeatUntil"}, last)


@pytest.mark.parametrize(
    "message",
    [
        *("明天的会我不参加了", "明天下午的需求评审我去不了", "拒绝预订{}的邀请", "拒绝张三的会议邀请"),
        *("Decline booking {}", "I can't attend tomorrow's meeting", "Remove me from booking {}"),
        *("my meetings / decline it", "Sorry, I'm not able to attend the meeting tomorrow at 2pm"),
    ],
)
def test_an_invitee_declines(company, meeting, message):
    conversation = talk(company.li, message.format(meeting))
    assert conversation.write == ("declineBooking", {"bookingId": meeting})
    assert conversation.reply.text.startswith("You have declined.")


@pytest.mark.parametrize("message", ["撤销", "undo that", "我还是参加吧", "I can attend after all", "撤销拒绝预订{}"])
def test_an_invitee_takes_a_decline_back(company, meeting, message):
    conversation = talk(company.li, f"decline booking {meeting} / {message.format(meeting)}")
    assert conversation.write == ("declineBooking", {"bookingId": meeting, "undo": True})
    assert call(company.li, "listBookings")["total"] == 1


def test_it_takes_back_as_much_of_a_series_as_was_declined(company, series):
    conversation = talk(company.li, "项目例会以后都不参加了")
    assert call(company.li, "listBookings")["total"] == 0
    conversation.say("撤销")
    assert conversation.write == ("declineBooking", {"bookingId": series, "scope": "following", "undo": True})


def test_one_more_invitee_is_for_all_of_the_series_just_booked(company):
    conversation = talk(company.zhang, "每周二和周四2点到3点订A101，到1月底 / 再邀请王芳 / 再叫上李四")
    assert conversation.write[1]["scope"] == "series"
    assert call(company.wang, "listBookings")["total"] == call(company.li, "listBookings")["total"] == 5


@pytest.mark.parametrize("reply", ["skip the dates that are taken", "跳过已被占用的日期", "跳过冲突的日期"])
def test_it_takes_up_a_refusals_offer_to_skip_conflicts(company, meeting, reply):
    conversation = talk(company.li, f"每周四2点到3点订A301，到1月底 / {reply}")
    assert [each["date"] for each in conversation.results[-1]["occurrences"]] == ["2027-01-21", "2027-01-28"]


def test_it_tells_declining_from_leave_and_from_rejecting_a_request(company, meeting):
    number = call(company.li, "submitRequest", type="annual", start="2027-01-18")["requestId"]
    assert talk(company.manager, f"decline request {number}", confirm=False).write[0] == "decideRequests"
    assert talk(company.manager, "拒绝李四的年假", confirm=False).write[0] == "decideRequests"
    assert talk(company.manager, "拒绝李四的会议邀请", confirm=False).write is None
    assert talk(company.li, "明天请病假，会去不了", confirm=False).write[0] == "submitRequest"


def test_it_offers_an_invitee_to_decline_and_does_not_cancel(company):
    number = call(company.zhang, "bookMeetingRoom", **TOMORROW, invitees=["E10001"])["bookingId"]
    conversation = talk(company.hr, "取消我明天的会", language="zh-hans")
    assert conversation.write is None
    conversation.say(*conversation.reply.suggestions)
    assert conversation.write == ("declineBooking", {"bookingId": number})


@pytest.mark.parametrize(
    "message",
    [
        *("会议签到", "C301签到", "帮我给预订{}签个到", "我到C301了，签到", "Check in to my meeting"),
        *("check me in to C301", "check in booking {}", "my meetings today / check in to it"),
    ],
)
def test_it_checks_in_to_the_meeting_that_is_due(company, meeting, due, message):
    conversation = talk(company.li, message.format(due))
    assert conversation.write == ("checkInBooking", {"bookingId": due})
    assert conversation.reply.text.startswith("Checked in to the meeting.")


@pytest.mark.parametrize("message", ["签到", "打卡", "check in", "clock me in", "开完会了，帮我打卡"])
def test_a_punch_stays_a_punch_while_a_meeting_is_due(company, due, message):
    assert talk(company.li, message).write == ("clockIn", {})


@pytest.mark.parametrize(
    "script",
    [
        *("会议打卡", "clock in to my meeting", "A101签到", "明天的会签到", "帮张三会议签到", "会议签到了吗"),
        *("我今天有什么会 / 签到", "my meetings today / check in", "先别会议签到", "打卡，再给会议签到"),
    ],
)
def test_it_neither_punches_nor_checks_in_when_in_doubt(company, due, script):
    assert talk(company.li, script).write is None


def test_it_says_why_there_is_nothing_to_check_in_to(company):
    assert "no such meeting to check in to" in Talk(company.zhang).say("会议签到")
    call(company.zhang, "bookMeetingRoom", **TOMORROW | {"date": "2027-01-13"})
    assert "asks for no check-in" in Talk(company.zhang).say("会议签到")


@pytest.mark.parametrize(
    "message",
    ["预订{}有谁参加", "Who is coming to my meeting tomorrow?", "谁拒绝了明天的会", "my bookings / who is coming?"],
)
def test_it_says_who_is_coming(company, meeting, message):
    call(company.li, "declineBooking", bookingId=meeting)
    assert "invited: 李四 (declined)" in talk(company.zhang, message.format(meeting)).reply.text


@pytest.mark.parametrize("message", ["我有哪些会议邀请", "Which meetings am I invited to?"])
def test_it_lists_invitations_with_their_organiser(company, meeting, message):
    call(company.li, "bookMeetingRoom", **TOMORROW | {"roomId": "B201"})
    answer = Talk(company.li).say(message)
    assert "organised by 张三" in answer
    assert "B201" not in answer


def test_it_warns_of_an_invitee_in_another_meeting(company, meeting):
    conversation = talk(company.wang, "订B201明天2点到3点，邀请李四")
    [warning] = conversation.results[-1]["warnings"]
    assert warning in conversation.reply.text


def test_it_says_where_each_meeting_is_when_they_differ(company, series):
    second = call(company.zhang, "listBookings")["items"][1]["bookingId"]
    call(company.zhang, "updateBooking", bookingId=second, roomId="B201")
    answer = Talk(company.zhang).say(f"Move booking {series} to 3-4pm, whole series")
    assert "A301 15:00–16:00: 2027-01-19\n\nB201 15:00–16:00: 2027-01-21\n\nA301 15:00–16:00: 2027-01-26, " in answer
    assert f"Booking {series}" not in answer


def test_days_off_do_not_hide_a_conflict(company):
    call(company.li, "bookMeetingRoom", **TOMORROW | {"date": "2027-03-30"})
    answer = Talk(company.zhang).say("从明天起每天2点到3点订A301，到3月底，冲突的跳过")
    assert re.findall(r"Skipped: (\S+)", answer) == ["2027-03-30"]
    assert "Days off skipped: 2027-01-16, 2027-01-17, " in answer


@pytest.mark.parametrize("message", ["A301下周的安排", "A301 next week"])
def test_it_shows_a_rooms_week(company, series, message):
    conversation = talk(company.li, message)
    assert conversation.calls == [
        ("queryRoomSchedule", {"roomId": "A301", "date": "2027-01-18", "endDate": "2027-01-24"})
    ]
    assert re.findall(r"- 2027-01-(\d\d): Booking \d+: 10:00–11:00 项目例会", conversation.reply.text) == ["19", "21"]


@pytest.mark.parametrize(
    "message", ["会议室热力图", "各时段的会议室使用率", "哪个会议室爽约最多", "Room usage by hour", "room no-shows"]
)
def test_it_shows_use_by_hour(company, meeting, message):
    conversation = talk(company.hr, message)
    assert conversation.calls == [("roomUsageReport", {"byHour": True})]
    assert re.search(r"A301.*14:00 \d+%", conversation.reply.text)


@pytest.mark.parametrize("language", ["en", "zh-hans"])
@pytest.mark.parametrize(
    "message",
    [
        *("每周四2点到3点订A301，到3月底", "从3月1日起每周四2点到3点订A301，到2030年底", "预订{}延长到4月底"),
        *("A301 from 1 Feb to 30 April", "订A301明天2点到3点，99人", "room heat map", "取消预订{}"),
    ],
)
def test_no_refusal_names_an_argument(company, meeting, message, language):
    conversation = talk(company.li, message.format(meeting), language=language)
    assert conversation.calls
    assert not re.search(r"[a-z]{2}[A-Z][a-z]|[a-z]_[a-z]", conversation.reply.text)


def test_it_leaves_out_the_argument_that_a_refusal_names_for_agents(company, meeting):
    answer = talk(company.zhang, f"Extend booking {meeting} until 30 April").reply.text
    assert answer.startswith("This booking is not part of a series")


def test_it_is_mostly_right_about_meetings_that_exist(company, meeting, series, due):
    """Model-written and model-labelled, in the format that `scoring` describes."""
    cases = Template(Path(__file__).with_name("meetings.jsonl").read_text())
    result = score(map(json.loads, cases.substitute(meeting=meeting, series=series, due=due).splitlines()))
    print(f"\nMeetings: {result}")
    assert result.wrong == []
    assert result.counts["right"] >= 0.9 * result.counts.total(), result.declined


def test_it_invites_someone_whose_name_ends_like_a_number(company):
    hire("E10088", "王五", "研发部")
    message = "从下周起每周二和周四上午10点到11点订A301开项目例会，到3月底，邀请李四和王五"
    assert talk(company.zhang, message).write[1]["invitees"] == [LI, "E10088"]


def test_it_does_not_guess_between_rooms_with_one_name(company):
    for code, name in (("X1", "珠江"), ("X2", "珠江"), ("X3", "泰山厅"), ("X4", "泰山会议室")):
        add_room(code, name=name)
    booked = call(company.zhang, "bookMeetingRoom", **TOMORROW | {"roomId": "X2"})["bookingId"]

    for message in ("珠江明天有空吗", "订珠江后天上午9点到10点"):
        assert "X1, X2" in talk(company.zhang, message).reply.text
    assert talk(company.zhang, "订泰山后天上午9点到10点").write is None
    assert talk(company.zhang, "订泰山厅后天上午9点到10点").write[1]["roomId"] == "X3"
    assert talk(company.zhang, "取消我明天在珠江的会").write[1]["bookingId"] == booked
    usage = talk(company.zhang, "珠江这个月的使用率").reply.text
    assert [code in usage for code in ("X1", "X2", "X3")] == [True, True, False]
