from datetime import date

import pytest

from attendance.models import Request
from meetingrooms.models import Room
from officeportal.company.models import Employee
from tests.imports.files import load, punches, reasons, requests, rota, xlsx
from tests.support.people import call, hire

pytestmark = pytest.mark.usefixtures("people")
UNKNOWN = "Employee “X9” was not found. Import the roster first, or choose to add missing people."


def test_it_stores_each_punch_once():
    file = "工号,姓名,打卡时间\ne10086,张三,2025-03-03 09:00\nE10086,张三,2025-03-03 09:00\n李四,,2025-03-03 18:00:30"

    first, again = load(file), load(file)

    assert (first["layout"], first["created"], first["unchanged"]) == ("punches", {"punches": 2}, 1)
    assert (again["created"], again["unchanged"], again["error"]) == ({}, 3, None)
    assert punches() == [("E10086", "2025-03-03 09:00"), ("E10087", "2025-03-03 18:00:30")]


def test_it_skips_punches_of_unknown_or_ambiguous_people_and_in_the_future():
    hire("E3", "李四")

    result = load("employeeId,time\nX9,2025-03-03 09:00\n李四,2025-03-03 09:00\nE3,2199-01-01 09:00\nE3,9:00")

    assert reasons(result) == {
        2: UNKNOWN,
        3: "“李四” is ambiguous: it could be 李四 (E10087), 李四 (E3). Give the exact employee ID.",
        4: "2199-01-01 09:00 is in the future.",
        5: "“9:00” has no date. Add a date column, or write YYYY-MM-DD HH:MM.",
    }
    assert result["error"] == f"No row could be used. file, row 2: {UNKNOWN}"


def test_it_adds_missing_people_only_for_good_rows():
    result = load("工号,姓名,打卡时间\nX9,新人,2025-03-03 09:00\nX8,,2025-02-30 09:00", create_missing=True)

    assert result["created"] == {"employees": 1, "punches": 1}
    assert list(Employee.objects.filter(code__startswith="X").values_list("code", "name")) == [("X9", "新人")]


def test_it_reads_a_rota_and_updates_it():
    first = load("工号,姓名,日期,班次\nE10086,张三,2025-03-03,19:30-07:30\nE10086,张三,2025-03-04,休息")
    second = load("employeeId,date,shift\nE10086,2025-03-03,REST\nE10086,2025-03-04,rest\nE10086,2025-03-04,9:00-18:00")

    assert (first["layout"], first["created"]) == ("rota", {"rota": 2, "shifts": 1})
    assert (second["updated"], second["unchanged"]) == (1, 1)
    assert reasons(second) == {4: "An earlier row gives this person another shift on 2025-03-04."}
    assert rota() == [("E10086", "2025-03-03", None), ("E10086", "2025-03-04", None)]


def test_it_reads_requests_as_history():
    file = """工号,类型,开始时间,结束时间,状态,compensation
E10086,年假,2025-03-03,2025-04-30,,
E10087,sick,2025-03-03 下午,2025-03-04 上午,已通过,
E10087,加班,2025-03-05 22:00,01:00,Approved,调休
E10087,correction,2025-03-06 09:00,,待审批,
E10087,事假,2025-03-07 00:00:00,2025-03-07 00:00:00,驳回,
E10087,事假,2025-03-10,,maybe,
"""
    first, again = load(file), load(file)

    assert requests() == [
        ("annual", "2025-03-03", "2025-04-30"),
        ("sick", "2025-03-03 pm", "2025-03-04 am"),
        ("overtime", "2025-03-05 22:00", "2025-03-06 01:00"),
        ("correction", "2025-03-06 09:00", "2025-03-06 09:00"),
        ("personal", "2025-03-07", "2025-03-07"),
    ]
    statuses = list(Request.objects.order_by("start_date").values_list("status", flat=True))
    assert statuses == ["approved", "approved", "approved", "pending", "rejected"]
    assert Request.objects.get(kind="overtime").compensation == "timeOff"
    assert list(reasons(first)) == [7]
    assert (again["created"], again["unchanged"]) == ({}, 5)


def test_it_joins_dates_and_times_from_separate_columns():
    load("工号,类型,开始日期,开始时间,结束日期,结束时间\nE10086,事假,2025/3/3,14:00,2025/3/4,10:00")

    assert requests() == [("personal", "2025-03-03 14:00", "2025-03-04 10:00")]


def test_it_sets_what_is_left_of_a_balance(people):
    file = "工号;类型;年度;剩余\nE10086;年假;2025年;3,5天\nE10086;调休;2025;12"

    first, again = load(file), load(file)

    balances = call(people.zhang, "getLeaveBalance", year=2025)["items"]
    assert {balance["type"]: balance["left"] for balance in balances} == {"annual": 3.5, "inLieu": 12}
    assert (first["created"], again["created"], again["unchanged"]) == ({"balances": 2}, {}, 2)


def test_it_adds_and_updates_rooms():
    load("编号,名称,容量,设备\nA1,小会议室,8人,白板、投影仪\nB2,,20,")

    result = load("Room ID,Capacity,Equipment\na1,8,白板;投影仪\nB2,24,\nC3,many,")

    assert (result["updated"], result["unchanged"], result["changes"]) == (1, 1, ["B2: capacity: 20 → 24"])
    assert reasons(result) == {4: "“many” is not a number."}
    assert list(Room.objects.values_list("code", "name", "capacity", "equipment")) == [
        ("A1", "小会议室", 8, "白板, 投影仪"),
        ("B2", "", 24, ""),
    ]


def test_it_takes_a_workbooks_people_before_their_punches():
    result = load(xlsx(a=[["工号", "打卡时间"], ["N1", "2025-03-03 09:00"]], b=[["工号", "姓名"], ["N1", "新人"]]))

    assert (result["layout"], result["created"]) == ("punches+roster", {"employees": 1, "punches": 1})


def test_it_previews_exactly_what_it_then_stores():
    file = xlsx(
        a=[["工号", "姓名", "部门"], ["N1", "新人", "新部门"]],
        b=[["工号", "日期", "班次"], ["N1", date(2025, 3, 3), "休息"]],
    )

    preview = load(file, dry_run=True)

    assert (Employee.objects.filter(code="N1").exists(), rota()) == (False, [])
    assert load(file) == preview


def test_it_leaves_a_closed_month_alone(people):
    stored = "employeeId,time\nE10086,2025-03-03 09:00\n"
    load(stored)
    call(people.hr, "closeMonth", month="2025-03")

    results = [
        load(stored + "E10086,2025-03-03 18:00"),
        load("employeeId,date,shift\nE10086,2025-03-04,rest"),
        load("employeeId,type,start\nE10086,sick,2025-03-04"),
        load("employeeId,name,shift,effectiveDate\nE10086,,08:00-17:00,2025-03-10"),
    ]

    assert [["2025-03" in reason for reason in reasons(result).values()] for result in results] == [[True]] * 4
    assert (results[0]["unchanged"], len(punches()), rota(), requests()) == (1, 1, [], [])


def test_it_previews_each_stored_value_that_would_change(people):
    load("工号,日期,班次\nE10086,2025-03-03,休息")
    load("工号,类型,开始时间,状态\nE10086,病假,2025-03-04,待审批\nE10087,病假,2025-04-01,待审批")
    file = xlsx(
        a=[
            ["工号", "姓名", "离职日期", "班次", "生效日期"],
            ["E10087", None, "2025-03-31", "08:00-17:00", "2025-03-10"],
        ],
        b=[["工号", "日期", "班次"], ["E10086", "2025-03-03", "10:00-19:00"]],
        c=[["工号", "类型", "开始时间", "状态"], ["E10086", "病假", "2025-03-04", "已通过"]],
        d=[["工号", "类型", "年度", "剩余"], ["E10086", "年假", 2025, 3]],
    )

    assert load(file, dry_run=True)["changes"] == [
        "李四 (E10087): last day: — → 2025-03-31; shift from 2025-03-10: 09:00-12:00,13:00-18:00 → 08:00-17:00",
        "李四 (E10087) Sick leave 2025-04-01: Pending → Cancelled",
        "张三 (E10086) 2025-03-03: Rest day → 10:00-19:00",
        "张三 (E10086) Sick leave 2025-03-04: Pending → Approved",
        "张三 (E10086) Annual leave 2025: 5 days → 3 days",
    ]
