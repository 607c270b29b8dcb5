"""Clients hear of changes to their tools and to rooms' schedules, and of nothing else."""

import json
from datetime import date, time, timedelta
from urllib.parse import quote

import pytest
from django.contrib.auth.models import Group
from django.test import Client
from django.utils import timezone

from mcp_endpoint.models import ToolSwitch
from mcp_endpoint.sessions.subscriptions import MOST_SUBSCRIPTIONS
from mcp_endpoint.switches import switched_off
from meetingrooms import rooms
from meetingrooms.availability.agenda import versions
from meetingrooms.models import Booking, Closure, Room
from meetingrooms.spans import moment_on
from officeportal.company import access
from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import Caller, bearer, logged_calls
from tests.support.clients.sessions import (
    LISTENERS,
    SESSIONS,
    TOOLS_CHANGED,
    StreamableSession,
    changes_for,
    listen_statelessly,
)
from tests.support.people import call, hire
from tests.support.rooms import add_room, book_under_way, make_rooms

DAY = a_booking()["date"]
A301, A101 = "office://rooms/A301/schedule", "office://rooms/A101/schedule"


@pytest.fixture(autouse=True)
def _rooms(transactional_db, people):
    make_rooms()


def switch(tool, *, on):
    ToolSwitch.objects.update_or_create(name=tool, defaults={"enabled": on})


def read(portal, user, uri):
    return json.loads(Caller(portal, user).result("resources/read", {"uri": uri})["contents"][0]["text"])


def changes_until_marker(stream):
    """Each change of tools takes a round. The first may have begun already, and the last tells of tools first."""
    told = []
    for _ in range(3):
        switch("getWorkCalendar", on="getWorkCalendar" in switched_off())
        told += iter(stream.change, TOOLS_CHANGED)
    return told


@pytest.mark.any_database
@pytest.mark.parametrize("way", LISTENERS)
def test_it_tells_of_a_tool_that_an_admin_switches(session_portal, people, way):
    stream, admin = changes_for(way, session_portal, bearer(people.li)), Client()
    admin.force_login(people.admin, "officeportal.accounts.backends.EmployeeBackend")
    switch("clockIn", on=True)

    for form in ({}, {"enabled": "on"}):
        assert admin.post("/admin/mcp_endpoint/toolswitch/clockIn/change/", form).status_code == 302
        assert stream.change() == TOOLS_CHANGED
        assert ("clockIn" in Caller(session_portal, people.li).tool_names()) == bool(form)


@pytest.mark.any_database
@pytest.mark.parametrize("way", LISTENERS)
def test_it_tells_of_a_new_role_only_those_whose_tools_it_changes(session_portal, people, way):
    li, zhang = (changes_for(way, session_portal, bearer(user), A301) for user in (people.li, people.zhang))

    hire("E1", "赵新", manager=people.li)
    assert li.change() == TOOLS_CHANGED
    people.li.groups.add(Group.objects.get(name=access.HR_GROUP))
    assert li.change() == TOOLS_CHANGED
    switch("saveEmployee", on=False)
    assert li.change() == TOOLS_CHANGED

    call(people.wang, "bookMeetingRoom", **a_booking())
    assert zhang.change() == A301


@pytest.mark.parametrize("way", LISTENERS)
def test_it_tells_of_a_booking_in_just_the_schedules_that_show_it(session_portal, people, way):
    by_name = f"office://rooms/{quote('长江')}/schedule/{DAY}"
    uris = [A301, f"{A301}/{DAY}", f"{A301}/{timezone.localdate()}", A101, by_name]
    stream = changes_for(way, session_portal, bearer(people.li), *uris)

    booking = Caller(session_portal, people.wang).call("bookMeetingRoom", **a_booking())["structuredContent"]
    assert changes_until_marker(stream) == [A301, f"{A301}/{DAY}"]

    call(people.wang, "updateBooking", bookingId=booking["bookingId"], roomId="B201")
    assert changes_until_marker(stream) == [A301, f"{A301}/{DAY}", by_name]


@pytest.mark.any_database
def test_it_tells_nothing_of_a_preview_a_refusal_or_what_was_unsubscribed(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li)).subscribe(A301, A101)
    stream = session.listen()

    preview = {"name": "bookMeetingRoom", "arguments": a_booking(), "_meta": {"officeportal/preview": True}}
    assert not session.result("tools/call", preview)["isError"]
    assert session.call("bookMeetingRoom", **a_booking(attendees=500, date="2020-01-01"))["isError"]
    session.result("resources/unsubscribe", {"uri": A101})
    call(people.wang, "bookMeetingRoom", **a_booking(roomId="A101"))

    assert changes_until_marker(stream) == []


@pytest.mark.any_database
def test_it_tells_what_changed_while_no_stream_was_open(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li)).subscribe(A301)
    other = changes_for(StreamableSession, session_portal, bearer(people.zhang), A301)
    call(people.wang, "bookMeetingRoom", **a_booking())
    assert other.change() == A301

    assert session.listen().change() == A301


@pytest.mark.any_database
def test_it_closes_schedules_with_their_tool(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li)).subscribe(A301)
    stream = session.listen()
    switch("queryRoomSchedule", on=False)
    assert stream.change() == TOOLS_CHANGED

    call(people.wang, "bookMeetingRoom", **a_booking())

    assert changes_until_marker(stream) == []
    for method in ("resources/read", "resources/subscribe"):
        assert "switched queryRoomSchedule off" in session.answer(method, {"uri": A101})["error"]["message"]
    switch("queryRoomSchedule", on=True)
    assert [stream.change(), stream.change()] == [TOOLS_CHANGED, A301]


def test_it_keeps_a_private_subject_from_all_but_those_who_attend(session_portal, people):
    stream = changes_for(StreamableSession, session_portal, bearer(people.li), A301)
    call(people.wang, "bookMeetingRoom", **a_booking(subject="planted-private", private=True, invitees=["张三"]))

    assert stream.next() == {"jsonrpc": "2.0", "method": "notifications/resources/updated", "params": {"uri": A301}}
    for uri in (A301, f"{A301}/{DAY}"):
        seen = {name: read(session_portal, user, uri)["bookings"] for name, user in vars(people).items()}
        assert {len(bookings) for bookings in seen.values()} == {1}
        assert {name for name in seen if "planted-private" in str(seen[name])} == {"wang", "zhang"}
        assert {name for name in seen if "王芳" in str(seen[name])} == {"wang", "zhang", "hr", "admin"}


def close(room, day):
    closure = Closure(room=room, start=moment_on(day, 8 * 60), end=moment_on(day, 9 * 60), reason="Painting")
    rooms.save_closure(access.operator(), closure)
    return closure


def test_it_reads_a_schedule_as_the_tools_give_it(session_portal, people):
    day, a301 = date.fromisoformat(DAY), Room.objects.get(code="A301")
    far = a_booking(date=str(day + timedelta(300)))
    for arguments in (far, a_booking(), a_booking(roomId="A101")):
        call(people.wang, "bookMeetingRoom", **arguments)
    gone = call(people.wang, "bookMeetingRoom", **a_booking(startTime="16:00", endTime="17:00"))
    call(people.wang, "cancelBooking", bookingId=gone["bookingId"])
    Booking.objects.create(room=a301, date=date(2025, 3, 3), start_time=time(9), end_time=time(10), organizer=people.li)
    for room, when in ((None, day), (a301, date(2025, 3, 3)), (Room.objects.get(code="A101"), day + timedelta(1))):
        close(room, when)

    agenda = read(session_portal, people.li, "office://rooms/a301/schedule")

    assert (agenda["roomId"], [each["date"] for each in agenda["bookings"]]) == ("A301", [DAY, far["date"]])
    assert agenda["closures"] == [{"start": f"{DAY} 08:00", "end": f"{DAY} 09:00", "reason": "Painting"}]
    assert read(session_portal, people.li, f"{A301}/{DAY}") == call(
        people.li, "queryRoomSchedule", roomId="A301", date=DAY
    )


def test_it_gives_a_schedule_a_new_version_with_each_kind_of_change(people):
    booking = {"bookingId": book_under_way(people.wang)}
    room, today, operator = Booking.objects.get().room, timezone.localdate(), access.operator()
    other = Room.objects.get(code="A101")

    def resize():
        room.capacity += 1
        rooms.save_room(operator, room)

    def now():
        return [versions([room.pk, other.pk], day) for day in (None, today, today + timedelta(1))]

    for act, reaches_tomorrow in [
        (lambda: call(people.wang, "updateBooking", **booking, invitees=["李四"]), False),
        (lambda: call(people.li, "declineBooking", **booking), False),
        (lambda: call(people.li, "declineBooking", **booking, undo=True), False),
        (lambda: call(people.wang, "checkInBooking", **booking), False),
        (lambda: call(people.wang, "updateBooking", **booking, subject="New"), False),
        (lambda: call(people.wang, "cancelBooking", **booking), False),
        (lambda: close(room, today), False),
        (lambda: rooms.delete_closure(operator, Closure.objects.get()), False),
        (resize, True),
    ]:
        before = now()
        act()
        changed = [{key for key in old if old[key] != new[key]} for old, new in zip(before, now(), strict=True)]
        assert changed == [{room.pk}, {room.pk}, {room.pk} if reaches_tomorrow else set()]


@pytest.mark.any_database
def test_it_tells_of_a_room_that_is_deleted_and_goes_on(session_portal, people):
    odd = f"office://rooms/{quote('3/F 东', safe='')}/schedule"
    room = add_room("3/F 东")
    stream = changes_for(StreamableSession, session_portal, bearer(people.li), odd, A301)

    rooms.delete_room(people.hr, room)
    call(people.wang, "bookMeetingRoom", **a_booking())

    assert changes_until_marker(stream) == [odd, A301]


@pytest.mark.parametrize("way", SESSIONS)
def test_it_names_the_cause_of_a_refused_subscription(session_portal, people, way):
    session = way(session_portal, bearer(people.li, name="agent"))
    causes = {
        "office://rooms/Z9/schedule": "was not found",
        f"{A301}/2025-02-30": "date",
        "office://rooms/%00/schedule": "NUL",
        "office://attendance/reports/2025-03": "Only a room's schedule",
        f"office://rooms/{'x' * 5000}/schedule": "Only a room's schedule",
    }
    for uri, cause in causes.items():
        assert cause in session.answer("resources/subscribe", {"uri": uri})["error"]["message"]
    assert {(each.tool, each.outcome) for each in logged_calls("agent", 5)} == {("resources/subscribe", "refused")}


@pytest.mark.any_database
def test_it_limits_a_clients_subscriptions(session_portal, people):
    *allowed, extra = (f"{A301}/{date(2030, 1, 1) + timedelta(days)}" for days in range(MOST_SUBSCRIPTIONS + 1))
    session = StreamableSession(session_portal, bearer(people.li)).subscribe(*allowed, allowed[0])

    assert "at most 100" in session.answer("resources/subscribe", {"uri": extra})["error"]["message"]
    assert "at most 100" in listen_statelessly(session_portal, bearer(people.li), *allowed, extra).response.text


@pytest.mark.any_database
def test_it_acknowledges_only_what_it_will_tell_of(session_portal, people):
    acknowledged = listen_statelessly(session_portal, bearer(people.li), "office://rooms", A301).next()
    assert acknowledged["params"]["notifications"] == {"toolsListChanged": True, "resourceSubscriptions": [A301]}


@pytest.mark.any_database
def test_it_lists_the_templates_and_completes_their_rooms(session_portal, people):
    caller = Caller(session_portal, people.li)
    templates = [each["uriTemplate"] for each in caller.result("resources/templates/list")["resourceTemplates"]]
    asked = {"ref": {"type": "ref/resource", "uri": templates[-1]}, "argument": {"name": "roomId", "value": "a"}}

    assert templates[-2:] == ["office://rooms/{roomId}/schedule", "office://rooms/{roomId}/schedule/{date}"]
    assert caller.result("completion/complete", asked)["completion"]["values"] == ["A101", "A301"]
