"""What the scenarios expect is what the tools give, in the invented company."""

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import transaction

from officeportal.evaluation import company, grading, scenarios
from tests.support.people import call

pytestmark = pytest.mark.any_database

SCENARIOS = {scenario.name: scenario for scenario in scenarios.shipped()}
MARCH = {"startDate": "2025-03-01", "endDate": "2025-03-31"}
QUARTER = MARCH | {"startDate": "2025-01-01"}
MINUTES, TIMES = {"figure": "lateMinutes"}, {"figure": "lateTimes"}
ANNUAL = {"everyone": True, "type": "annual"}

# By tool: how its result is read out, and the arguments for each scenario.
READS = {
    "analyzeAttendance": (
        "{label}: {value}",
        {
            "read-ranking": TIMES | MARCH | {"limit": 1},
            "analysis-ranking": MINUTES | QUARTER | {"limit": 3},
            "analysis-ranking-in-a-team": MARCH | {"figure": "overtimeHours"},
            "analysis-least": MARCH | {"figure": "actualDays", "lowestFirst": True, "limit": 1},
            "analysis-none": TIMES | MARCH | {"atMost": 0},
            "analysis-threshold-in-minutes": MINUTES | MARCH | {"moreThan": 40},
            "analysis-threshold-in-times": TIMES | QUARTER | {"moreThan": 3},
            "analysis-trend": TIMES | QUARTER | {"groupBy": "month", "departments": ["研发部"]},
            "analysis-trend-of-a-person": MINUTES
            | {"startDate": "2025-01-01", "endDate": "2025-04-16", "groupBy": "month", "employeeId": "李四"},
            "analysis-comparison": TIMES | MARCH | {"groupBy": "department"},
            "analysis-by-department": MINUTES | QUARTER | {"groupBy": "department"},
            "analysis-all-but-a-department": TIMES | MARCH | {"excludeDepartments": ["销售部"], "limit": 1},
        },
    ),
    "getLeaveBalance": (
        "{name}: {left}",
        {
            "read-balance": {"type": "annual"},
            "read-most-leave-left": ANNUAL | {"mostLeftFirst": True, "limit": 1},
            "read-leave-left-at-least": ANNUAL | {"atLeast": 11},
        },
    ),
    "findEmployees": (
        "{name}",
        {
            "read-joiners": {"hiredIn": "2025-03"},
            "read-leavers": {"leftIn": "2025-02"},
            "read-probation": {"probationEndsIn": "2025-06"},
            "read-staff-on-a-date": {"employedOn": "2025-02-10", "department": "销售部"},
        },
    ),
    "listAttendanceDays": (
        "{name}: {lateMinutes}",
        {
            "read-who-was-late": {"everyone": True, "startDate": "2025-04-15", "status": "late"},
            "read-who-is-not-in": {"everyone": True, "status": "notIn"},
        },
    ),
    "getAttendanceRules": (
        "{manager}; {hours}; {leaveTypes[4][longestDays]}",
        {"read-own-manager": {}, "read-working-hours": {}, "read-leave-rule": {}},
    ),
    "listNotifications": ("{text}", {"read-notifications": {"unread": True}}),
    "roomUsageReport": ("{roomId}: {hours}", {"read-room-usage": {"month": "2025-03"}}),
}
WRITES = {
    "write-series-by-weekday": (
        "bookMeetingRoom",
        {"roomId": "B201", "date": "2025-05-13", "startTime": "14:00", "endTime": "15:00"}
        | {"repeat": "monthlyByWeekday", "repeatUntil": "2025-07-31"},
    ),
    "write-series-with-invitees": (
        "bookMeetingRoom",
        {"roomId": "A301", "date": "2025-04-21", "startTime": "10:00", "endTime": "11:00", "invitees": ["李四", "王芳"]}
        | {"repeat": "weekly", "weekdays": ["tue", "thu"], "repeatUntil": "2025-04-30"},
    ),
    "write-one-more-invitee": ("updateBooking", {"bookingId": "2", "invitees": ["E10011", "赵磊"]}),
    "write-decline-a-meeting": ("declineBooking", {"bookingId": "2"}),
    "write-rota": (
        "setRota",
        {"employeeIds": ["李四"], "startDate": "2025-04-23", "endDate": "2025-04-24", "shift": "夜班"},
    ),
    "write-rota-rest-day": ("setRota", {"employeeIds": ["张三"], "startDate": "2025-04-25", "shift": "rest"}),
    "write-transfer": ("saveEmployee", {"employeeId": "李四", "department": "销售部", "effectiveDate": "2025-05-06"}),
    "write-last-day": ("saveEmployee", {"employeeId": "赵磊", "endDate": "2025-04-30"}),
    "write-more-leave": ("adjustLeaveBalance", {"employeeId": "张三", "type": "annual", "amount": 1.5}),
    "write-less-leave": ("adjustLeaveBalance", {"employeeId": "王芳", "type": "annual", "amount": -2}),
    "write-excuse-a-department": ("excuseAttendance", {"date": "2025-04-15", "department": "研发部", "reason": "坏了"}),
    "write-excuse-a-person": ("excuseAttendance", {"date": "2025-04-08", "employeeIds": ["张三"], "reason": "Metro"}),
    "write-confirm-month": ("confirmMonth", {"month": "2025-03", "agree": True}),
    "write-dispute-month": ("confirmMonth", {"month": "2025-03", "agree": False, "comment": "At a customer's"}),
    "write-remind-of-exceptions": ("sendReminders", {"about": "exceptions", "department": "研发部"}),
    "write-remind-approvers": ("sendReminders", {"about": "approvals", "month": "2025-04"}),
    "write-overtime-for-a-team": (
        "submitRequest",
        {"type": "overtime", "start": "2025-04-19 09:00", "end": "2025-04-19 12:00", "employeeIds": ["张三", "李四"]},
    ),
    "write-offsite-for-a-department": (
        "submitRequest",
        {"type": "offsite", "start": "2025-04-24", "department": "销售部"},
    ),
    "write-close-month": ("closeMonth", {"month": "2025-03"}),
}


@pytest.fixture(autouse=True)
def _company(db):
    with time_machine.travel(company.NOW):
        company.create()
        yield


def result_of(name, tool, arguments):
    return call(User.objects.get(employee__code=SCENARIOS[name].user), tool, **arguments)


def test_it_expects_the_figures_that_the_tools_give():
    faults = {}
    for tool, (line, asked) in READS.items():
        for name, arguments in asked.items():
            result = result_of(name, tool, arguments)
            answer = "\n".join(line.format(**item) for item in result.get("items", [result]))
            if found := grading.answer_faults(SCENARIOS[name], [answer]):
                faults[name] = found, answer
    assert faults == {}


def test_it_expects_the_changes_that_the_tools_make():
    before, faults = grading.records(), {}
    for name, (tool, arguments) in WRITES.items():
        with transaction.atomic():
            result_of(name, tool, arguments)
            if any(found := grading.change_faults(SCENARIOS[name], before, grading.records())):
                faults[name] = found
            transaction.set_rollback(True)
    assert faults == {}
