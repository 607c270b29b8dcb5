"""Every page and every card, for the tests that hold for all of them."""

from urllib.parse import parse_qs, urljoin, urlsplit

from django.template.loader import render_to_string
from django.urls import resolve

from mcp_endpoint.registry import all_tools
from tests.pages.reading import Page
from tests.support.people import call
from tests.support.rooms import book_under_way

# No link leads to these.
_STARTS = ["/", "/accounts/login/", "/accounts/password/set/x/y/", "/accounts/first-admin/x/"]


def _kind(address):
    """Addresses that differ only in a record or a date are one page."""
    parts = urlsplit(address)
    query = parse_qs(parts.query)
    return resolve(parts.path).route, *query.get("view", ()), *query.get("type", ()), *query.get("password", ())


def pages(reader):
    """One page of each kind that links lead to, by its address."""
    waiting, found = ["/attendance/?employee=E10086", "/rooms/?date=2026-03-19", *_STARTS], {}
    seen = set(map(_kind, waiting))
    for address in waiting:
        response = reader.client.get(address, follow=True)
        if not response["Content-Type"].startswith("text/html"):
            continue
        found[address] = page = Page(response.text)
        for link in page.select("a[href]:not([download]), [hx-get]"):
            target = urljoin(address, link.get("href") or link["hx-get"])
            if target.startswith("/") and _kind(target) not in seen:
                seen.add(_kind(target))
                waiting.append(target)
    return found


def results(people, office):
    slot = {"date": "2026-03-30", "startTime": "09:00", "endTime": "10:00"}
    invitation = {"roomId": "A301", "invitees": ["E10001"]}
    calls = {
        "clockIn": {"employeeId": "E10087"},
        "checkAttendance": {"employeeId": "E10086"},
        "listAttendanceDays": {"everyone": True, "startDate": "2026-03-02", "endDate": "2026-03-07"},
        "analyzeAttendance": {"figure": "lateTimes"},
        "getWorkCalendar": {"startDate": "2026-02-01", "endDate": "2026-02-28"},
        "getLeaveBalance": {"everyone": True},
        "getAttendanceRules": {"employeeId": "E10086"},
        "submitRequest": {"type": "annual", "start": "2026-03-25"},
        "listRequests": {"everyone": True},
        "decideRequests": {"requestIds": [office.lis_request], "approve": False},
        "cancelRequest": {"requestId": office.wangs_request},
        "setRota": {"employeeIds": ["E10086"], "startDate": "2026-03-30", "shift": "rest"},
        "saveEmployee": {"employeeId": "E10087", "department": "销售部", "effectiveDate": "2026-04-01"},
        "adjustLeaveBalance": {"employeeId": "E10086", "type": "annual", "amount": 1.5},
        "excuseAttendance": {"date": "2026-03-17", "everyone": True, "reason": "体检"},
        "sendReminders": {"about": "confirmation"},
        "confirmMonth": {"month": "2026-02", "agree": False, "comment": "体检"},
        "closeMonth": {"month": "2026-02"},
        "queryRoomSchedule": {"roomId": "A101", "date": "2026-03-19"},
        "findAvailableRooms": slot,
        "bookMeetingRoom": slot | {"roomId": "B201", "repeat": "weekly", "repeatUntil": "2026-04-20"},
        "declineBooking": {"bookingId": call(people.li, "bookMeetingRoom", **slot, **invitation)["bookingId"]},
        "checkInBooking": {"bookingId": book_under_way(people.hr)},
        "roomUsageReport": {"byHour": True},
        "listBookings": {"employeeId": "E10086"},
        "updateBooking": {"bookingId": office.zhangs_booking, "endTime": "16:00"},
        "cancelBooking": {"bookingId": office.zhangs_booking},
    }
    calls |= {tool: {} for tool in all_tools() if tool not in calls}
    return {tool: call(people.hr, tool, **arguments) for tool, arguments in calls.items()}


def card(tool, result):
    """Drawn as the chat does: from the result alone."""
    return Page(render_to_string(f"assistant/cards/{tool}.html", {"result": result}))


def cards(people, office):
    return {tool: card(tool, result) for tool, result in results(people, office).items()}
