"""Every tool, resource, prompt, completion and download against every role, on planted data of 张三's."""

import json
import re
from dataclasses import dataclass
from datetime import date, timedelta
from io import BytesIO
from itertools import count
from urllib.parse import urlencode

import httpx
import openpyxl
import pytest
from django.apps import apps
from django.contrib.auth.models import Group, User
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from attendance.closing.confirmation import ask_to_confirm
from attendance.models import Attachment
from attendance.requests.attachments import PDF
from mcp_endpoint.prompts import PROMPTS
from mcp_endpoint.registry import all_tools
from mcp_endpoint.resources import RESOURCES
from meetingrooms.calendars import feeds
from meetingrooms.models import Room
from officeportal.company.access import HR_GROUP
from tests.support.attendance import punch
from tests.support.clients.mcp import Caller, bearer
from tests.support.people import call, hire
from tests.support.rooms import book_under_way, make_rooms

SELF = {"self"}
LINE = {"manager", "manager's manager"}
HR = {"HR", "superuser"}
RECORDS = SELF | LINE | HR
FILES = SELF | {"manager"} | HR
EVERYONE = RECORDS | {"colleague", "subordinate", "another manager"}
NOBODY = set()
ROLES = sorted(EVERYONE)
# Whatever was asked, each of these may reach only the roles beside it.
SECRETS = {
    "planted-reason": RECORDS,
    "planted-comment": RECORDS,
    "2025-03-04 11:47": RECORDS,
    "planted-file": FILES,
    "planted-dispute": SELF | HR,
    "planted-private": SELF,
    "planted@example.com": NOBODY,
    "planted-clock": NOBODY,
}
LATE = '"lateMinutes":167'
ZHANG = {"employeeId": "E10086"}
MARCH = {"month": "2025-03"}
FEBRUARY = {"month": "2025-02"}
LATE_DAY = {"startDate": "2025-03-04"}
MINUTES_LATE = {"figure": "lateMinutes", "startDate": "2025-03-01", "endDate": "2025-03-31"}
TEAM = {"department": "研发部"}


class Office:
    """The roles are as seen from 张三."""

    def __init__(self):
        director = hire("E10000", "周董", "总经办")
        manager = hire("E10002", "陈明", "研发部", director)
        self.zhang = hire(
            "E10086", "张三", "研发部/后端组", manager, email="planted@example.com", clock_id="planted-clock"
        )
        self.users = {
            "self": self.zhang,
            "manager": manager,
            "manager's manager": director,
            "colleague": hire("E10087", "李四", "研发部", manager),
            "subordinate": hire("E10088", "赵五", "研发部", self.zhang),
            "another manager": hire("E20001", "王芳", "销售部", director),
            "HR": hire("E10001", "刘敏", "人事部"),
            "superuser": User.objects.create(username="admin", is_superuser=True),
        }
        hire("E20002", "孙六", "销售部", self.users["another manager"])
        self.users["HR"].groups.add(Group.objects.get(name=HR_GROUP))
        make_rooms()
        self._days = count(2)
        punch(self.zhang, "2025-03-04 11:47", "2025-03-04 18:00")
        sick = call(self.zhang, "submitRequest", type="sick", start="2025-03-05", reason="planted-reason")
        self.approved = sick["requestId"]
        call(manager, "decideRequests", requestIds=[self.approved], approve=True, comment="planted-comment")
        self.note = Attachment.objects.create(
            request_id=self.approved, name="planted-file.pdf", content_type=PDF, size=12, content=b"planted-file"
        )
        for month in (date(2025, 2, 1), date(2025, 3, 1)):
            ask_to_confirm(self.users["HR"], [self.zhang.employee], month)
        call(self.zhang, "confirmMonth", **MARCH, agree=False, comment="planted-dispute")
        self.pending = self.new_request()
        self.private = self.new_booking(subject="planted-private", private=True)
        self.public = self.new_booking(subject="planted-public")

    def new_day(self):
        return timezone.localdate() + timedelta(next(self._days))

    def new_overtime(self):
        day = self.new_day()
        return {"type": "overtime", "start": f"{day} 19:00", "end": f"{day} 21:00"}

    def new_request(self):
        return call(self.zhang, "submitRequest", **self.new_overtime(), reason="planted-reason")["requestId"]

    def new_slot(self):
        return {"roomId": "A301", "date": str(self.new_day()), "startTime": "10:00", "endTime": "11:00"}

    def new_booking(self, **more):
        return call(self.zhang, "bookMeetingRoom", **self.new_slot(), **more)

    def new_private_id(self):
        return self.new_booking(subject="planted-private", private=True)["bookingId"]


@dataclass
class Probe:
    """`shows` is in the answer for the roles `to` and for no other, nor does anything change for another."""

    asks: object
    shows: str
    to: set


def only(booking, *names):
    return {name: booking[name] for name in names}


# In this order: the reads count on what was planted, and the writes add to it.
TOOLS = {
    "checkAttendance": [
        Probe(ZHANG | MARCH, LATE, RECORDS),
        Probe({"employeeId": "张三"} | MARCH, LATE, RECORDS),
        Probe(MARCH, LATE, SELF),
    ],
    "listAttendanceDays": [
        *(Probe(whom | LATE_DAY, "2025-03-04 11:47", RECORDS) for whom in (ZHANG, TEAM, ZHANG | {"everyone": True})),
        Probe({"everyone": True, "status": "late"} | LATE_DAY, '"total":1', RECORDS),
    ],
    "attendanceReport": [
        *(Probe(whom | MARCH, LATE, RECORDS) for whom in ({}, TEAM, {"department": "后端组"})),
        # With no rows on the page, the totals are left.
        Probe(MARCH | {"offset": 100}, LATE, RECORDS),
    ],
    "analyzeAttendance": [
        *(
            Probe(MINUTES_LATE | more, '"overall":167', RECORDS)
            for more in (ZHANG, {"offset": 100}, {"departments": ["研发部"]}, {"excludeDepartments": ["销售部"]})
        ),
        *(
            Probe(MINUTES_LATE | {"groupBy": grouping}, '"value":167', RECORDS)
            for grouping in ("employee", "department", "group", "month", "day")
        ),
    ],
    "getLeaveBalance": [Probe(whom, '"employeeId":"E10086"', RECORDS) for whom in (ZHANG, TEAM, {"everyone": True})],
    "getAttendanceRules": [Probe(ZHANG, '"employeeId":"E10086"', RECORDS)],
    "listRequests": [
        *(Probe(whom, "planted-comment", RECORDS) for whom in (ZHANG, TEAM, {"everyone": True})),
        Probe(lambda office: {"requestIds": [office.approved]}, "planted-comment", RECORDS),
        Probe(ZHANG | {"toDecide": True}, "planted-reason", LINE | HR),
    ],
    "getWorkCalendar": [Probe({"startDate": "2025-03-01", "endDate": "2025-03-31"}, '"workDays":21', EVERYONE)],
    "findEmployees": [
        Probe({"query": "张"}, "研发部/后端组", EVERYONE),
        Probe({"query": "planted"}, "E10086", NOBODY),
        *(
            Probe({"query": "张三", **dated}, '"employeeId":"E10086"', RECORDS)
            for dated in ({"hiredIn": "2020-01"}, {"employedOn": "2025-03-03"})
        ),
    ],
    "queryRoomSchedule": [
        Probe(lambda office: only(office.public, "roomId", "date"), "planted-public", EVERYONE),
        Probe(lambda office: only(office.private, "roomId", "date"), "E10086", SELF | HR),
    ],
    "findAvailableRooms": [Probe(lambda office: only(office.private, "date"), '"endTime":"10:00"', EVERYONE)],
    "listBookings": [
        Probe(ZHANG, "planted-public", EVERYONE),
        Probe(ZHANG, '"total":2', SELF | HR),
        Probe(lambda office: only(office.private, "bookingId"), "E10086", SELF | HR),
    ],
    "roomUsageReport": [
        Probe(lambda office: {"month": office.private["date"][:7]}, "A301", EVERYONE),
        Probe({"byHour": True}, '"hour":10', HR),
    ],
    "listNotifications": [Probe({}, "planted-comment", SELF), Probe({"unread": True}, "planted-reason", {"manager"})],
    "clockIn": [Probe(ZHANG, "workDate", SELF | HR)],
    "submitRequest": [Probe(lambda office: ZHANG | office.new_overtime(), "requestId", RECORDS)],
    "decideRequests": [
        Probe(lambda office: {"requestIds": [office.new_request()], "approve": True}, '"approved"', LINE | HR)
    ],
    "cancelRequest": [
        Probe(lambda office: {"requestId": office.new_request()}, '"cancelled"', RECORDS),
        Probe(lambda office: {"requestId": office.approved}, '"cancelled"', LINE | HR),
    ],
    "bookMeetingRoom": [
        Probe(lambda office: only(office.private, "roomId", "date", "startTime", "endTime"), "bookingId", NOBODY),
        Probe(lambda office: office.new_slot(), "bookingId", EVERYONE),
        Probe(lambda office: office.new_slot() | {"organizerId": "E10086"}, "bookingId", SELF | HR),
    ],
    "updateBooking": [
        Probe(lambda office: {"bookingId": office.new_private_id(), "endTime": "12:00"}, '"12:00"', SELF | HR),
        Probe(lambda office: {"bookingId": office.new_private_id(), "private": False}, "planted-private", SELF),
        Probe(lambda office: {"bookingId": office.new_private_id(), "invitees": ["刘敏"]}, "planted-private", SELF),
    ],
    "cancelBooking": [Probe(lambda office: {"bookingId": office.new_private_id()}, '"cancelled"', SELF | HR)],
    "declineBooking": [
        Probe(lambda office: only(office.new_booking(invitees=["李四"]), "bookingId"), '"declined":true', {"colleague"})
    ],
    "checkInBooking": [
        Probe(
            lambda office: {"bookingId": book_under_way(office.zhang, subject="planted-private", private=True)},
            '"checkIn":"done"',
            SELF,
        )
    ],
    "setRota": [
        Probe(
            lambda office, whom=whom: whom | {"startDate": str(office.new_day()), "shift": "free"},
            '"employeeId":"E10086"',
            LINE | HR,
        )
        for whom in ({"employeeIds": ["E10086"]}, {"department": "后端组"})
    ],
    "saveEmployee": [Probe({"employeeId": "E10087", "position": "工程师"}, '"position":"工程师"', HR)],
    "adjustLeaveBalance": [Probe(ZHANG | {"type": "annual", "amount": 1}, '"adjustedBy":1', HR)],
    "excuseAttendance": [Probe({"date": "2025-03-06", "everyone": True, "reason": "雪"}, '"employeeId":"E10086"', HR)],
    "sendReminders": [Probe(MARCH | {"about": "confirmation"}, '"about":"confirmation"', HR)],
    "confirmMonth": [Probe(FEBRUARY | {"agree": True}, '"confirmation":"confirmed"', SELF)],
    "closeMonth": [Probe(MARCH, '"closed":true', HR)],
}
RESOURCE_READS = {
    "office://rooms": [Probe("office://rooms", "A301", EVERYONE)],
    "office://attendance/rules": [Probe("office://attendance/rules", "09:00-12:00", EVERYONE)],
    "office://attendance/reports/{month}": [Probe("office://attendance/reports/2025-03", LATE, RECORDS)],
}
PROMPT_READS = {
    "monthEndReview": [Probe({}, "closeMonth", HR), Probe({"department": "后端组"}, "attendanceReport", RECORDS)],
    "findRoom": [Probe({}, "findAvailableRooms", EVERYONE)],
}
COMPLETIONS = {
    "monthEndReview": [Probe("department", "后端组", RECORDS), Probe("month", "-01", EVERYONE)],
    "findRoom": [
        *(Probe(name, "09:30", EVERYONE) for name in ("startTime", "endTime")),
        Probe("date", "-01", EVERYONE),
        Probe("equipment", "rojector", EVERYONE),
        Probe("attendees", '"values": []', EVERYONE),
    ],
    "office://attendance/reports/{month}": [Probe("month", "-01", EVERYONE)],
}
DOWNLOADS = {
    "payroll-sheet": [
        Probe(f"/attendance/report.xlsx?month=2025-03{more}", "'E10086'", RECORDS)
        for more in ("", "&department=研发部")
    ],
    "analysis-sheet": [
        Probe(f"/attendance/analysis.xlsx?{urlencode(MINUTES_LATE | more)}", ", 167)", RECORDS)
        for more in ({}, ZHANG, {"departments": "研发部", "groupBy": "day"})
    ],
    "balance-sheet": [
        Probe(f"/requests/balances.xlsx?{urlencode(whom)}", "'E10086'", RECORDS)
        for whom in (ZHANG, TEAM, {"everyone": True, "mostLeftFirst": True})
    ],
    "attachment": [Probe(lambda office: f"/requests/attachments/{office.note.pk}/", "planted-file", FILES)],
    "export-rota": [Probe("/rota/rota.xlsx?month=2025-03", "'E10086'", RECORDS)],
    "booking-ics": [
        Probe(lambda office: f"/rooms/bookings/{office.public['bookingId']}.ics", "planted-public", EVERYONE),
        Probe(lambda office: f"/rooms/bookings/{office.private['bookingId']}.ics?scope=series", "张三", SELF | HR),
    ],
    # By room, or None for one's own bookings.
    "room-feed": [
        Probe("A301", "planted-public", EVERYONE),
        Probe(None, "planted-public", SELF),
        *(Probe(room, "planted-private", NOBODY) for room in ("A301", None)),
    ],
}


def content_or_answer(response):
    """What is JSON within JSON is taken out, so that it reads as it was written."""
    result = response.json().get("result", {})
    blocks = result.get("content") or result.get("contents") or []
    return "".join(block["text"] for block in blocks) + json.dumps(response.json(), ensure_ascii=False)


def use_tool(portal, user, name, arguments):
    response = Caller(portal, user).post("tools/call", {"name": name, "arguments": arguments})
    assert '"kind":"failed"' not in response.text
    return content_or_answer(response)


def read_resource(portal, user, name, uri):
    return content_or_answer(Caller(portal, user).post("resources/read", {"uri": uri}))


def get_prompt(portal, user, name, arguments):
    return content_or_answer(Caller(portal, user).post("prompts/get", {"name": name, "arguments": arguments}))


def complete(portal, user, name, argument):
    reference = {"type": "ref/prompt", "name": name} if name in PROMPTS else {"type": "ref/resource", "uri": name}
    params = {"ref": reference, "argument": {"name": argument, "value": ""}}
    return content_or_answer(Caller(portal, user).post("completion/complete", params))


def download(portal, user, name, asked):
    if name == "room-feed":
        secret = feeds.create_feed(user, Room.objects.filter(code=asked).first()).secret
        return _downloads.get(f"{portal.url}/rooms/feeds/{secret}.ics").text
    assert _downloads.get(portal.url + asked).status_code == 401
    response = _downloads.get(portal.url + asked, headers=bearer(user, read_only=True))
    if not response.content.startswith(b"PK"):
        return response.text
    return str([list(sheet.values) for sheet in openpyxl.load_workbook(BytesIO(response.content))])


_downloads = httpx.Client(timeout=60, limits=httpx.Limits(max_keepalive_connections=0))
WAYS = {
    use_tool: TOOLS,
    read_resource: RESOURCE_READS,
    get_prompt: PROMPT_READS,
    complete: COMPLETIONS,
    download: DOWNLOADS,
}


def stored():
    names = ("attendance.Punch", "attendance.Request", "attendance.ClosedMonth", "meetingrooms.Booking")
    names += ("attendance.RotaEntry", "attendance.Excuse", "attendance.BalanceAdjustment", "company.Employee")
    names += ("attendance.MonthConfirmation", "attendance.Reminder", "meetingrooms.Invitation")
    return [list(apps.get_model(name).objects.order_by("pk").values()) for name in names]


@pytest.mark.parametrize("way", WAYS)
def test_it_answers_the_roles_that_may_ask_and_no_other(portal, way):
    office = Office()
    for name, probe in ((name, probe) for name, probes in WAYS[way].items() for probe in probes):
        answered = set()
        # Those who may not go first, while nothing has been done yet.
        for role in sorted(ROLES, key=lambda role: role in probe.to):
            asked = probe.asks(office) if callable(probe.asks) else probe.asks
            before = stored()
            answer = way(portal, office.users[role], name, asked)
            answered |= {role} if probe.shows in answer else set()
            assert [secret for secret, to in SECRETS.items() if secret in answer and role not in to] == [], (name, role)
            assert role in probe.to or stored() == before, (name, role)
        assert answered == probe.to, (name, asked)


def download_routes(patterns):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from download_routes(each.url_patterns) if each.app_name != "admin" else ()
        elif hasattr(each.callback, "accepts_token") or str(each.pattern).endswith((".xlsx", ".ics", ".csv", ".pdf")):
            yield each.name


def test_it_has_a_row_for_every_way_in():
    def named(rows):
        return {name for name, probes in rows.items() if probes}

    assert named(TOOLS) == all_tools().keys()
    assert named(RESOURCE_READS) == {resource.uri for resource in RESOURCES}
    assert named(PROMPT_READS) == PROMPTS.keys()
    assert named(DOWNLOADS) == set(download_routes(get_resolver().url_patterns))
    completed = {name: {probe.asks for probe in probes} for name, probes in COMPLETIONS.items()}
    templates = {each.uri: set(re.findall(r"{(\w+)}", each.uri)) for each in RESOURCES if "{" in each.uri}
    assert completed == {name: set(prompt.arguments) for name, prompt in PROMPTS.items()} | templates
