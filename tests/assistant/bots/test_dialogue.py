import threading
from ipaddress import ip_network

import pytest

from assistant import conversations
from assistant.models import Conversation, Turn
from attendance.models import Punch, Request
from meetingrooms.models import Booking
from tests.assistant.bots.office import ask_for_leave, sender, working_day
from tests.support.clients.chatting import Chat
from tests.support.people import call
from tests.support.stand_ins.model_server import calls, calls_all, says


@pytest.fixture
def leave(people):
    return f"request personal leave on {working_day()}"


def test_it_runs_the_person_s_own_turn_with_their_rights_and_history(dingtalk, people):
    dingtalk.enter(people.zhang)
    answer = dingtalk.ask(people.zhang, "my attendance in 2025-03")
    follow_up = dingtalk.ask(people.zhang, "and 2025-04?")
    refusal = dingtalk.ask(people.zhang, "attendance of E20001 in 2025-03")

    [conversation] = conversations.search(people.zhang)
    assert "work days 21" in answer.text
    assert f"/chat/{conversation.pk}/" in answer.text
    assert "2025-04" in follow_up.text
    assert "permission" in refusal.text


def test_it_starts_again_when_asked_or_when_the_conversation_is_deleted(feishu, people):
    feishu.enter(people.zhang)
    for text in ("my requests", "New chat", "my requests"):
        feishu.ask(people.zhang, text)
    assert Conversation.objects.count() == 2
    Conversation.objects.all().delete()
    assert "Requests" in feishu.ask(people.zhang, "my requests").text


def test_it_says_that_it_reads_only_text(feishu, people):
    feishu.enter(people.zhang)
    assert "only text" in feishu.ask(people.zhang, "").text
    assert not Turn.objects.exists()


def test_a_proposal_s_button_works_once_and_only_for_its_person(feishu, people, leave):
    feishu.enter(people.zhang, people.li)
    proposal = feishu.ask(people.zhang, leave)

    assert "no such action" in feishu.press(people.li, proposal, 0).text
    assert not Request.objects.exists()
    assert "Submitted" in feishu.press(people.zhang, proposal, 0).text
    assert "already been confirmed" in feishu.press(people.zhang, proposal, 1).text
    assert Request.objects.count() == 1


def test_a_yes_confirms_only_a_proposal_that_the_app_had_shown(dingtalk, people, model):
    dingtalk.enter(people.zhang)
    gate, day = threading.Event(), str(working_day())
    slow = calls("submitRequest", type="personal", start=day)
    slow.pieces.insert(0, gate)
    model.script(slow, calls("submitRequest", type="sick", start=day))
    dingtalk.app.say(sender(people.zhang), "a day off, please")
    dingtalk.app.say(sender(people.zhang), "yes")
    gate.set()
    assert "Personal" in dingtalk.next_to(people.zhang).text
    assert "changed nothing" in dingtalk.next_to(people.zhang).text

    page = Chat(people.zhang)
    page.conversation_id = str(Conversation.objects.get().pk)
    assert page.say("make it sick leave")["pending"]
    assert "changed nothing" in dingtalk.ask(people.zhang, "yes").text
    assert not Request.objects.exists()


def test_a_bot_is_on_no_network_from_which_one_may_clock_in(dingtalk, people, settings):
    settings.CLOCK_IN_NETWORKS = [ip_network("127.0.0.0/8")]
    dingtalk.enter(people.zhang)
    assert "network" in dingtalk.ask(people.zhang, "clock me in").text
    assert not Punch.objects.exists()


def test_a_redelivered_message_is_answered_once(feishu, people):
    feishu.enter(people.zhang)
    message_id = feishu.app.say(sender(people.zhang), "my requests")
    feishu.app.say(sender(people.zhang), "my requests", message_id=message_id)
    assert "Requests" in feishu.next_to(people.zhang).text
    assert "Bookings" in feishu.ask(people.zhang, "my bookings").text
    assert Turn.objects.count() == 2


def test_a_clock_in_that_is_delivered_after_an_outage_makes_no_punch_at_the_wrong_time(feishu, people):
    feishu.enter(people.zhang)
    event = feishu.app.message(sender(people.zhang), "clock me in")
    message = event["event"]["message"]
    message["create_time"] = str(int(message["create_time"]) - 300_000)
    feishu.app.deliver(event)
    assert "reached the portal late" in feishu.next_to(people.zhang).text
    assert not Punch.objects.exists()


def test_figures_come_from_each_tool_s_result_whatever_the_model_says(feishu, people, model):
    day = str(working_day())
    ask_for_leave(people.zhang)
    call(people.hr, "bookMeetingRoom", roomId="A101", date=day, startTime="10:00", endTime="11:00", subject="Budget")
    feishu.link(people.hr)
    expected = [
        ("checkAttendance", {"employeeId": "E10086", "month": "2025-03"}, "work days 21"),
        ("attendanceReport", {"month": "2025-03"}, "People: 5"),
        ("analyzeAttendance", {"figure": "workDays", "startDate": "2025-03-01", "endDate": "2025-03-31"}, "21 days"),
        ("listAttendanceDays", {"startDate": "2025-03-03", "endDate": "2025-03-04"}, "2025-03-03 – 2025-03-04"),
        ("getAttendanceRules", {}, "Working hours"),
        ("getWorkCalendar", {"startDate": "2025-10-01", "endDate": "2025-10-31"}, "2025-10-11"),
        ("findEmployees", {"query": "张三"}, "E10086"),
        ("getLeaveBalance", {}, "days left"),
        ("listRequests", {"everyone": True}, "Requests (this search): 1"),
        ("listNotifications", {}, "Notifications: 0"),
        ("queryRoomSchedule", {"roomId": "A101", "date": day}, "Budget"),
        ("findAvailableRooms", {"date": day, "startTime": "10:00", "endTime": "11:00"}, f"{day} 10:00–11:00: 2"),
        ("listBookings", {}, "Bookings (this search): 1"),
        ("roomUsageReport", {"month": day[:7]}, "% of opening hours"),
    ]
    model.script(calls_all(*((tool, arguments) for tool, arguments, _shown in expected)), says("All is 99."))

    text = feishu.ask(people.hr, "everything, please").text

    assert [tool for tool, _arguments, shown in expected if shown not in text] == []
    assert "None" not in text


class TestGroups:
    @pytest.fixture(autouse=True)
    def _meeting(self, people):
        self.day = str(working_day())
        slot = {"roomId": "A101", "date": self.day, "startTime": "10:00", "endTime": "11:00"}
        call(people.zhang, "bookMeetingRoom", **slot, subject="Layoffs", private=True, invitees=["E10087"])

    @pytest.mark.parametrize("name", ["dingtalk", "feishu", "wecom"])
    def test_it_tells_a_group_a_room_s_times_and_the_asker_alone_anything_personal(self, office_in, people, name):
        office = office_in(name)
        office.link(people.zhang)
        office.app.say(sender(people.zhang), f"schedule of A101 on {self.day}", group="g1")
        schedule = office.app.next_to("g1").text
        assert "10:00–11:00" in schedule
        assert [word for word in ("Layoffs", "张三", "李四") if word in schedule] == []

        assert "days left" in office.ask(people.zhang, "my leave balance", group="g1").text
        assert "answered you in private" in (note := office.app.next_to("g1").text)
        assert "days left" not in note

    def test_it_answers_a_group_about_the_calendar_and_free_rooms(self, dingtalk, people):
        dingtalk.enter(people.li)
        for question, answer in [("2025年国庆放几天", "10-08"), (f"{self.day} 10点到11点有哪些空会议室", "共 2 间")]:
            dingtalk.app.say(sender(people.li), question, group="g1")
            assert answer in dingtalk.app.next_to("g1").text

    def test_a_change_asked_for_in_a_group_is_confirmed_in_private(self, dingtalk, people):
        dingtalk.enter(people.li)
        assert "A301" in dingtalk.ask(people.li, f"book A301 on {self.day} from 14:00 to 15:00", group="g1").text
        assert "Confirm here" in dingtalk.ask(people.li, "yes", group="g1").text
        assert Booking.objects.count() == 1
        assert "Booked" in dingtalk.ask(people.li, "yes").text

    def test_a_group_hears_none_of_a_model_s_words(self, feishu, people, model):
        feishu.enter(people.zhang)
        week = {"roomId": "A101", "date": self.day, "endDate": str(working_day(1))}
        model.script(calls("queryRoomSchedule", **week), says("张三, your Layoffs meeting is at ten."))
        feishu.app.say(sender(people.zhang), "is A101 free?", group="g1")
        text = feishu.app.next_to("g1").text
        assert "10:00–11:00" in text
        assert [word for word in ("Layoffs", "张三", "李四") if word in text] == []

    def test_a_group_is_not_told_why_someone_is_turned_away(self, feishu, people):
        feishu.enter(people.hr)
        feishu.app.say(sender(people.hr), "free rooms", group="g1")
        text = feishu.app.next_to("g1").text
        assert ("get a code" in text, "special rights" in text) == (True, False)
