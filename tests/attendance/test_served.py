"""The tools over /mcp on a running server, and races between processes."""

from io import BytesIO
from urllib.parse import urlsplit

import httpx
import jsonschema
import pytest
from openpyxl import load_workbook

from attendance.models import Punch, Request
from tests.attendance.helpers import ask, balance, month
from tests.support.attendance import punch
from tests.support.clients.load import at_once
from tests.support.clients.mcp import Caller, text_of
from tests.support.processes import SharedPortal

DAY = "2025-03-10"


@pytest.fixture(autouse=True)
def now():
    """The servers keep the real clock, so these tests do too."""


@pytest.fixture(scope="module")
def second(django_db_setup):
    with SharedPortal(RATE_LIMIT="0", CLOCK_IN="192.0.2.0/24") as portal:
        yield portal


def winners(results, cause):
    assert [text_of(each) for each in results if each.get("isError") and cause not in text_of(each)] == []
    return [each["structuredContent"] for each in results if not each.get("isError")]


def test_it_serves_a_month_from_request_to_payroll(portal, people):
    zhang, manager, hr = (Caller(portal, user) for user in (people.zhang, people.manager, people.hr))
    schemas = {tool["name"]: tool["outputSchema"] for tool in hr.result("tools/list")["tools"]}

    def use(caller, tool, **arguments):
        result = caller.call(tool, **arguments)
        assert not result.get("isError"), text_of(result)
        jsonschema.validate(result["structuredContent"], schemas[tool])
        return result["structuredContent"]

    punch(people.zhang, f"{DAY} 13:05", f"{DAY} 18:00")
    assert use(zhang, "clockIn")["employeeId"] == "E10086"
    assert use(zhang, "getWorkCalendar", startDate="2025-3-1", endDate="2025年3月31日")["workDays"] == 21
    use(zhang, "submitRequest", type="年假", start=DAY, half="am")
    mistake = use(zhang, "submitRequest", type="sick", start="2025-03-11")
    assert use(manager, "cancelRequest", requestId=int(mistake["requestId"]))["status"] == "cancelled"
    [waiting] = use(manager, "listRequests", toDecide=True)["items"]
    use(manager, "decideRequests", requestIds=[waiting["requestId"]], approve=True)
    assert use(zhang, "getLeaveBalance", year=2025)["items"][0]["left"] == 4.5
    assert use(manager, "listAttendanceDays", employeeId="张三", startDate=DAY)["items"][0]["lateMinutes"] == 5
    assert use(hr, "closeMonth", month="2025-03")["absentDays"] == 104
    assert use(zhang, "checkAttendance", month="２０２５－０３")["actualDays"] == 0.5

    link = urlsplit(use(manager, "attendanceReport", month="2025-03")["downloadUrl"])
    download = httpx.get(f"{portal.url}{link.path}?{link.query}", headers=manager.headers, timeout=60)
    assert [cell.value for cell in load_workbook(BytesIO(download.content)).active["B"][1:]] == ["陈明", "张三", "李四"]


def test_it_refuses_the_wrong_caller_and_bad_input_with_the_cause(portal, second, people):
    request_id = ask(people.zhang, "sick", DAY)["requestId"]
    reads = ("checkAttendance", "listAttendanceDays", "getLeaveBalance", "listRequests")
    cases = [
        *((tool, {"employeeId": "E10086"}, "permission") for tool in reads),
        *((tool, {"employeeId": "E404"}, "not found") for tool in reads),
        *((tool, {"employee": "E10087"}, "employee") for tool in reads),
        *((tool, {"department": "销售部"}, "permission") for tool in (*reads[1:], "attendanceReport")),
        ("submitRequest", {"type": "sick", "start": DAY, "employeeId": "张三"}, "permission"),
        ("decideRequests", {"requestIds": [request_id], "approve": True}, "permission"),
        ("cancelRequest", {"requestId": request_id}, "permission"),
        ("clockIn", {"employeeId": "E10086"}, "Only HR"),
        ("closeMonth", {"month": "2025-03", "force": True}, "Only HR"),
        ("checkAttendance", {"month": "2025-13"}, "does not exist"),
        ("checkAttendance", {"month": "0001-01"}, "outside the years"),
        ("listAttendanceDays", {"startDate": DAY, "endDate": "2025-03-01"}, "before"),
        ("listAttendanceDays", {"status": "tardy"}, "anyException"),
        ("getWorkCalendar", {"startDate": "1950-01-01", "endDate": "2199-12-31"}, "at most 731"),
        ("attendanceReport", {"limit": 501}, "limit"),
        ("attendanceReport", {"sortBy": "name"}, "lateTimes"),
        ("getLeaveBalance", {"year": 99999}, "year"),
        ("listRequests", {"type": "nap"}, "not a type"),
        ("submitRequest", {"type": "sick"}, "start"),
        ("submitRequest", {"type": "sick", "start": DAY, "reason": "x" * 501}, "reason"),
        ("submitRequest", {"type": "sick", "start": DAY, "reason": "a\0b"}, "NUL"),
        ("decideRequests", {"requestIds": [], "approve": True}, "requestIds"),
        ("cancelRequest", {"requestId": "²³-1"}, "not found"),
    ]
    li = Caller(portal, people.li)
    for tool, arguments, cause in cases:
        result = li.call(tool, **arguments)
        assert (result["isError"], cause in text_of(result)) == (True, True), (tool, arguments, text_of(result))
    assert "office network" in text_of(Caller(second, people.li).call("clockIn"))
    assert (Request.objects.get().status, Punch.objects.count()) == ("pending", 0)
    for edge in ("1950-01-01", "2199-12-31"):
        assert not li.call("listAttendanceDays", startDate=edge)["isError"]
        assert not li.call("getLeaveBalance", year=edge[:4])["isError"]


def test_it_lets_racing_requests_neither_overdraw_nor_double(portal, second, people):
    callers = [Caller(server, people.zhang) for server in (portal, second) * 4]

    def race(arguments):
        return at_once(*((caller, "submitRequest", arguments(n)) for n, caller in enumerate(callers)))

    mondays = [(4, 7), (4, 14), (4, 21), (5, 12), (5, 19), (6, 9), (6, 16), (6, 23)]
    weeks = [{"start": f"2025-{m}-{d}", "end": f"2025-{m}-{d + 1}"} for m, d in mondays]
    assert len(winners(race(lambda n: {"type": "annual", **weeks[n]}), "not enough")) == 2
    assert balance(people.zhang, year=2025)["left"] == 1
    overlapping = race(lambda n: {"type": "sick", "start": DAY, "end": f"2025-03-{11 + n}"})
    assert len(winners(overlapping, "overlaps")) == 1
    repeated = winners(race(lambda n: {"type": "offsite", "start": "2025-03-03"}), "no refusal")
    assert len({each["requestId"] for each in repeated}) == 1
    assert Request.objects.count() == 4

    at_once(*((caller, "clockIn", {}) for caller in callers[::2]))
    assert Punch.objects.count() == 1


def test_it_lets_one_of_two_deciders_decide(portal, second, people):
    manager, hr = Caller(portal, people.manager), Caller(second, people.hr)
    for day in range(10, 15):
        ids = [ask(user, "sick", f"2025-03-{day}")["requestId"] for user in (people.zhang, people.li)]
        results = at_once(
            (manager, "decideRequests", {"requestIds": ids, "approve": True}),
            (hr, "decideRequests", {"requestIds": ids[::-1], "approve": False}),
        )
        [winner] = winners(results, "already settled")
        assert {each.status for each in Request.objects.filter(pk__in=ids)} == {winner["items"][0]["status"]}


def test_it_lets_no_write_slip_into_a_month_that_is_closing(portal, second, people):
    hr, manager = Caller(portal, people.hr), Caller(second, people.manager)
    for when in ("2025-03", "2025-04", "2025-06", "2025-07"):
        asked = ask(people.zhang, "sick", f"{when}-10")["requestId"]
        closed, *_others = at_once(
            (hr, "closeMonth", {"month": when, "force": True}),
            (manager, "decideRequests", {"requestIds": [asked], "approve": True}),
            (manager, "submitRequest", {"type": "sick", "start": f"{when}-11", "employeeId": "E10087"}),
        )
        assert not closed["isError"], text_of(closed)
        assert month(people.zhang, when)["leaveDays"] == (Request.objects.get(pk=asked).status == "approved")
        assert not Request.objects.filter(status="pending").exists()
