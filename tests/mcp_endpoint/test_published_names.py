"""Outside programs are written against these names. One may be added, but none may go or become required."""

import pytest

from mcp_endpoint.registry import all_tools

FIGURES = """employeeId name workDays actualDays lateTimes lateMinutes earlyLeaveTimes earlyLeaveMinutes missingPunches
absentDays leaveDays leaveByType overtimeHours overtime.workday overtime.restDay overtime.holiday paidOvertime.workday
paidOvertime.restDay paidOvertime.holiday timeOffHours workedHours scheduledHours standardDays seriousLateTimes
corrections offsiteDays nightShifts unscheduledDays leaveHoursByType fullAttendance confirmation"""
BOOKING = "bookingId roomId date startTime endTime subject"
REQUEST = "requestId status approver days hours"
PAGED = " limit? offset?"


def inside(parent, names):
    return " ".join(f"{parent}.{name}" for name in names.split())


def page(names):
    return f"total {inside('items', names)}"


# Arguments, with ? for an optional one and = before its choices; then result fields.
PUBLISHED = {
    "checkAttendance": ("employeeId? month?", f"{FIGURES} month closed attention"),
    "clockIn": ("employeeId?", "employeeId time workDate kind"),
    "queryRoomSchedule": (
        "roomId date?",
        f"roomId date {inside('bookings', 'bookingId startTime endTime subject organizer')} "
        + inside("freeSlots", "startTime endTime"),
    ),
    "bookMeetingRoom": (
        "roomId date startTime endTime subject? attendees? organizerId? private? "
        "repeat?=daily,weekly,biweekly,monthly,monthlyByWeekday repeatUntil? skipConflicts?",
        f"{BOOKING} occurrences.bookingId occurrences.date skipped.date skipped.reason",
    ),
    "cancelBooking": ("bookingId scope?=this,following,series", "cancelled"),
    "updateBooking": ("bookingId roomId? date? startTime? endTime? subject? scope?=this,following,series", BOOKING),
    "findAvailableRooms": ("date? startTime? endTime? attendees? equipment?" + PAGED, page("roomId")),
    "listBookings": ("employeeId? startDate? endDate?" + PAGED, page(BOOKING)),
    "roomUsageReport": ("month?" + PAGED, page("roomId hours share")),
    "findEmployees": (
        "query? department? hiredIn? leftIn? probationEndsIn? employedOn?" + PAGED,
        page("employeeId name department manager position"),
    ),
    "listAttendanceDays": (
        "employeeId? department? everyone? startDate? endDate? "
        "status?=late,earlyLeave,missingPunch,absent,leave,notIn,anyException" + PAGED,
        page("date shift punches.time punches.source status reason"),
    ),
    "attendanceReport": (
        "month? department? sortBy?=lateTimes,absentDays,leaveDays,overtimeHours atLeast?" + PAGED,
        f"{page(FIGURES)} totals.lateTimes downloadUrl",
    ),
    "analyzeAttendance": (
        "figure=lateTimes,workedHours,attendanceRate,fullAttendance,holidayOvertimeHours,headcount startDate? endDate? "
        "groupBy?=employee,department,group,month,day employeeId? departments? excludeDepartments? leaveType? "
        "moreThan? atLeast? atMost? lessThan? lowestFirst?" + PAGED,
        f"{page('id label value')} overall scope downloadUrl",
    ),
    "getWorkCalendar": ("startDate? endDate?", "workDays holidays makeUpDays"),
    "getLeaveBalance": (
        "employeeId? department? everyone? year? type? atLeast? mostLeftFirst?" + PAGED,
        f"{page('type entitled used pending left')} downloadUrl",
    ),
    "getAttendanceRules": ("employeeId?", "group hours manager approvers correctionsPerMonth overtime leaveTypes"),
    "submitRequest": ("type start end? half?=am,pm reason? compensation?=pay,timeOff employeeId?", REQUEST),
    "listRequests": ("employeeId? status? type? toDecide? month?" + PAGED, page(REQUEST)),
    "decideRequests": ("requestIds approve comment?", page(REQUEST)),
    "cancelRequest": ("requestId", REQUEST),
    "setRota": ("employeeIds? department? startDate endDate? shift? swap?", page("employeeId date shift")),
    "saveEmployee": ("employeeId group? position? staffType? site? probationEnd? effectiveDate?", "employeeId changes"),
    "adjustLeaveBalance": ("employeeId type amount year? note?", "type entitled left"),
    "excuseAttendance": ("date employeeIds? department? everyone? reason undo?", page("employeeId date")),
    "confirmMonth": ("month agree comment?", "confirmation"),
    "sendReminders": ("about=exceptions,approvals,confirmation month? department?", page("employeeId name")),
    "closeMonth": ("month force?", "month absentDays missingPunches"),
}


def fields_of(schema, definitions):
    """Each field's dotted path, with its schema."""
    schema = schema.get("items", schema)
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    for name, field in schema.get("properties", {}).items():
        yield name, field
        yield from ((f"{name}.{path}", inner) for path, inner in fields_of(field, definitions))


@pytest.mark.parametrize("name", PUBLISHED)
def test_it_keeps_a_tools_published_names(name):
    tool, (arguments, results) = all_tools()[name], PUBLISHED[name]
    taken = tool.input_schema["properties"]
    assert set(tool.input_schema.get("required", [])) == {
        each.partition("=")[0] for each in arguments.split() if "?" not in each
    }
    for argument in arguments.split():
        word, _equals, choices = argument.partition("=")
        assert set(taken[word.rstrip("?")].get("enum", [])) >= set(filter(None, choices.split(",")))
    if "limit" in taken:
        # A trend comes whole, so that tool has no one default.
        usual = None if name == "analyzeAttendance" else 50
        assert (taken["limit"].get("default"), taken["limit"]["maximum"]) == (usual, 500)
    given = dict(fields_of(tool.output_schema, tool.output_schema.get("$defs")))
    assert set(results.split()) - given.keys() == set()
    assert [path for path, field in given.items() if path.endswith("Id") and "string" not in str(field)] == []
