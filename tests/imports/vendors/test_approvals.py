"""DingTalk's export of approvals."""

from datetime import date, datetime

import pytest

from attendance.closing.closing import close_month
from attendance.models import LeaveType, Request
from officeportal.company import access
from officeportal.company.models import Employee
from tests.imports.exports import dingtalk
from tests.imports.files import load, reasons, requests, xlsx
from tests.support.people import hire

pytestmark = pytest.mark.django_db
ZHAO = {"发起人工号": "D1", "发起人UserID": "0700", "发起人部门": "示例-研发部", "发起人姓名": "赵一"}
EVENING = ("2025-03-03 18:30", "2025-03-03 21:00")
THREE_DAYS = ("2025-03-03 18:00", "2025-03-05 20:00")
PLACED = [
    ("overtime", "2025-03-03 18:00", "2025-03-03 19:00"),
    ("overtime", "2025-03-04 18:00", "2025-03-04 19:30"),
    ("overtime", "2025-03-05 18:00", "2025-03-05 20:00"),
]
APPROVED, REFUSED, RUNNING = ("完成", "同意"), ("完成", "拒绝"), ("审批中", "")
WITHDRAWN, REVOKED = ("已撤销", ""), ("已撤销", "同意")


@pytest.fixture(autouse=True)
def _zhao(db):
    hire("D1", "赵一", "示例/研发部")


def approval(period=EVENING, state=APPROVED, *, number=1, form="加班", **more):
    about = {"审批编号": f"20250329090000000000{number}", "标题": f"赵一提交的{form}"}
    cells = dict(zip(("审批状态", "审批结果", "开始时间", "结束时间"), (*state, *period), strict=True))
    return about | ZHAO | cells | {"当前处理人姓名": ""} | more


def by_day(period=THREE_DAYS, hours=None, **more):
    hours = hours or {"03": "1", "04": "1.5", "05": "2"}
    return [
        approval(period, **more) | {"明细/加班时间": f"2025-03-{day}", "明细/": length} for day, length in hours.items()
    ]


def export(*rows):
    """“明细/时长” is 时长 under 明细."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    header = ([column.split("/")[at] for column in columns] for at in (0, -1))
    return xlsx(审批=[*header, *([row.get(column) for column in columns] for row in rows)])


def monthly(text, day="2025-03-03", shift="白班 09:00-18:00"):
    return dingtalk([(day, shift, text)])


def values(field):
    return list(Request.objects.order_by("start_date", "pk").values_list(field, flat=True))


def test_it_reads_each_state_and_adds_nothing_again():
    states = (APPROVED, REFUSED, WITHDRAWN, RUNNING, ("终止", ""), ("完成", ""))
    rows = [
        approval((f"2025-03-1{at} 19:00", f"2025-03-1{at} 21:00"), state, number=at, 加班原因="赶订单")
        for at, state in enumerate(states)
    ]

    first, again = load(export(*rows)), load(export(*rows))

    assert (first["layout"], reasons(first)) == ("dingtalkApprovals", {8: "审批结果 is empty."})
    assert (values("status"), values("reason")[0]) == (
        ["approved", "rejected", "cancelled", "pending", "cancelled"],
        "赶订单",
    )
    assert (again["created"], again["updated"], again["differences"]) == ({}, 0, [])


def test_it_adds_unknown_people_only_when_asked():
    file = export(approval(), approval(number=2, 发起人工号="", 发起人UserID="0737", 发起人姓名="钱二（已离职）"))

    assert "钱二 (0737)” was not found" in reasons(load(file))[4]
    assert load(file, create_missing=True)["created"] == {"employees": 1, "requests": 1}
    assert Employee.objects.values_list("name", "department__path").get(code="0737") == ("钱二", "示例/研发部")


def test_it_gives_overtime_to_those_who_work_it():
    hire("D2", "钱二")

    result = load(export(approval(加班人="钱二,孙三")))

    assert (values("employee__code"), "孙三" in reasons(result)[3]) == (["D2"], True)


@pytest.mark.parametrize(
    ("form", "period", "more", "expected"),
    [
        (
            "请假",
            ("2025-03-03 下午", "2025-03-04 上午"),
            {"请假类型": "年假"},
            ("annual", "2025-03-03 pm", "2025-03-04 am"),
        ),
        ("请假", ("2025-03-03", "2025-03-04"), {"请假类型": "事假(天)"}, ("personal", "2025-03-03", "2025-03-04")),
        ("病假申请单", ("2025-03-03 09:00", "2025-03-03 11:00"), {}, ("sick", "2025-03-03 09:00", "2025-03-03 11:00")),
        (
            "请假",
            ("09:00", "11:00"),
            {"请假类型": "病假", "开始日期": "2025-03-03", "结束日期": "2025-03-04"},
            ("sick", "2025-03-03 09:00", "2025-03-04 11:00"),
        ),
        ("外出", EVENING, {"外出事由": "送货"}, ("offsite", *EVENING)),
        ("补卡申请", ("", ""), {"补卡时间": EVENING[0]}, ("correction", EVENING[0], EVENING[0])),
        (
            "加班",
            (datetime(2025, 3, 3, 22), datetime(2025, 3, 4)),
            {},
            ("overtime", "2025-03-03 22:00", "2025-03-04 00:00"),
        ),
    ],
)
def test_it_reads_each_form(form, period, more, expected):
    assert (load(export(approval(period, form=form, **more)))["skipped"], requests()) == ([], [expected])


def test_it_reads_each_journey_of_a_trip():
    legs = [
        approval(("2025-03-03 上午", "2025-03-07 下午"), form="出差", 同行人="钱二")
        | {"行程/开始时间": f"{day} 上午", "行程/结束时间": f"{day} 下午", "行程/时长": "1"}
        for day in ("2025-03-03", "2025-03-07")
    ]

    result = load(export(*legs))

    assert requests() == [("offsite", "2025-03-03", "2025-03-03"), ("offsite", "2025-03-07", "2025-03-07")]
    assert "同行人" in result["notes"][0]


def test_it_takes_a_trips_description_for_no_days():
    load(export(approval(("2025-03-03", "2025-03-04"), form="出差", 行程明细="上海至杭州")))

    assert requests() == [("offsite", "2025-03-03", "2025-03-04")]


def test_it_adds_a_leave_type_in_its_unit():
    load(export(approval(("2025-03-03 09:00", "2025-03-03 10:00"), form="请假", 请假类型="哺育假", 时长="1小时")))

    assert LeaveType.objects.get(name_zh="哺育假").unit == "hours"


@pytest.mark.parametrize("form", ["加班餐费报销", "用章申请", "销假", "请假"])
def test_it_makes_no_request_of_another_form_or_of_leave_with_no_type(form):
    assert (load(export(approval(form=form)))["error"].startswith("No row could be used"), requests()) == (True, [])


def test_it_reads_one_saved_as_text():
    header = "审批编号,标 题,审批状态,审批结果,发起人工号,发起人姓名,开始时间,结束时间,明细,\n,,,,,,,,加班时间,时长\n"
    row = "2.02503E+20,赵一提交的加班,完成,同意,D1,赵一,2025/3/3 18:00,2025/3/5 20:00,2025/3/{},{}\n"
    text = header + "".join(row.format(*each) for each in ((3, 1), (4, 1.5), (5, 2)))

    load(text.encode("gbk"))

    assert (load(text)["created"], requests()) == ({}, PLACED)


@pytest.mark.parametrize(
    ("period", "hours", "expected"),
    [
        (THREE_DAYS, None, [each[1:] for each in PLACED]),
        (("03 18:00", "04 21:00"), {"03": "1", "04": "2"}, [("03 18:00", "03 19:00"), ("04 19:00", "04 21:00")]),
        (("03 22:00", "04 01:30"), {"03": "2", "04": "1.5"}, [("03 22:00", "04 01:30")]),
        (("08 09:00", "09 18:00"), {"08": "8", "09": "8"}, [("08 09:00", "08 18:00"), ("09 09:00", "09 18:00")]),
        (("03 18:00", "05 21:00"), {"03": "1", "04": "1.5", "05": "2"}, []),
        (("07 18:00", "10 20:00"), {"07": "2", "08": "4", "10": "2"}, []),
        (("03 18:00", "03 22:00"), {"03": "1"}, []),
        (THREE_DAYS, {"03": "1", "04": "?", "05": "2"}, []),
    ],
)
def test_it_claims_only_the_hours_of_each_day_or_says_that_it_cannot(period, hours, expected):
    def in_march(edges):
        return tuple(f"2025-03-{edge[-8:]}" for edge in edges)

    result = load(export(*by_day(in_march(period), hours)))

    assert [each[1:] for each in requests()] == list(map(in_march, expected))
    assert ["明细" in reason for reason in reasons(result).values()] == ([] if expected else [True])


def test_it_reads_columns_in_any_order():
    load(export(*(dict(reversed(row.items())) for row in by_day())))

    assert requests() == PLACED


def test_it_holds_the_stated_length_against_the_times():
    result = load(export(approval(THREE_DAYS, 时长=4.5), approval(number=2, 时长=2)))

    assert (requests(), "claims 4.5 hours" in reasons(result)[3]) == ([("overtime", *EVENING)], True)
    assert any("fewer hours" in note for note in result["notes"])


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("rows", "text", "count"),
    [
        ([approval()], "加班03-03 18:30到03-03 21:00 2.5小时", 1),
        (by_day(), "加班03-03 18:00到03-05 20:00 4.5小时", 3),
        ([approval(["2025-03-03 上午"] * 2, form="请假", 请假类型="年假")], "年假03-03 09:00到03-03 12:00 0.5天", 1),
        ([approval(["2025-03-03 下午"] * 2, form="出差")], "出差03-03 13:00到03-03 18:00 0.5天", 1),
        ([approval(["2025-03-03"] * 2, form="请假", 请假类型="事假")], "事假03-03 09:00到03-03 18:00 1天", 1),
    ],
)
def test_it_is_one_request_with_the_monthly_reports(order, rows, text, count):
    files = list(order([export(*rows), monthly(text)]))

    results = [load(file) for file in files * 2]

    assert [(each["skipped"], each["differences"]) for each in results] == [([], [])] * 4
    assert (values("status"), count == 1 or requests() == PLACED) == (["approved"] * count, True)


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(("stated", "shift"), [("申请调休", "白班 09:00-18:00"), ("", "休息")])
def test_it_takes_the_compensation_from_whichever_file_states_it(order, stated, shift):
    # On a rest day, the invented report shows hours turned into time off.
    files = [export(approval(加班核算方式=stated)), monthly("加班03-03 18:30到03-03 21:00 2.5小时", shift=shift)]

    for file in order(files):
        load(file)

    assert values("compensation") == ["timeOff"]


def test_it_says_when_it_assumes_pay_and_keeps_what_a_file_has_stated():
    notes = load(export(approval(), approval(("2025-03-04 19:00", "2025-03-04 20:00"), 加班核算方式="申请加班费")))[
        "notes"
    ]

    later = load(export(approval(("2025-03-04 19:00", "2025-03-04 20:00"), 加班核算方式="申请调休")))

    assert notes[0].endswith("says so: 赵一 (D1) 2025-03-03.")
    assert (values("compensation"), len(later["differences"])) == (["pay", "pay"], 1)


@pytest.mark.parametrize(
    ("files", "statuses"),
    [
        ([[(1, RUNNING)], [(1, APPROVED)], [(1, RUNNING)]], ["approved"]),
        ([[(1, APPROVED)], [(1, WITHDRAWN)], [(1, APPROVED)]], ["cancelled"]),
        ([[(1, REFUSED)], [(1, RUNNING)]], ["rejected"]),
        ([[(1, REVOKED)], [(1, APPROVED)]], ["cancelled"]),
        ([[(1, APPROVED), (1, REVOKED)]], ["cancelled"]),
        ([[(2, APPROVED)], [(1, WITHDRAWN)]], ["approved", "cancelled"]),
        ([[(1, REFUSED), (2, APPROVED)]] * 2, ["approved", "rejected"]),
        ([[(1, APPROVED)], [(1, REVOKED), (2, RUNNING)]], ["cancelled", "pending"]),
        ([[(1, APPROVED)], [(1, REVOKED)], [(2, APPROVED)]], ["cancelled", "approved"]),
        ([[(1, APPROVED), (2, APPROVED)], [(1, REVOKED)]], ["approved", "cancelled"]),
        ([[(1, APPROVED), (2, APPROVED)], [(1, REVOKED), (2, REVOKED)]], ["cancelled", "cancelled"]),
    ],
)
def test_it_follows_each_number_through_several_exports(files, statuses):
    for rows in files:
        load(export(*(approval(state=state, number=number) for number, state in rows)))

    assert values("status") == statuses


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(("state", "statuses"), [(REVOKED, ["cancelled"]), (REFUSED, ["approved", "rejected"])])
def test_it_revokes_what_the_monthly_report_brought_but_a_refusal_is_another_attempt(order, state, statuses):
    for file in order([export(approval(state=state)), monthly("加班03-03 18:30到03-03 21:00 2.5小时")]):
        load(file)

    assert sorted(values("status")) == statuses


def test_it_revokes_each_day():
    load(export(*by_day()))

    assert (load(export(*by_day(state=REVOKED)))["updated"], values("status")) == (3, ["cancelled"] * 3)


def test_it_leaves_what_hr_has_amended():
    load(monthly("加班03-03 18:00到03-05 20:00 4.5小时"))
    request = Request.objects.get()
    request.end_date = request.start_date
    request.save()

    assert "has been changed since" in load(export(*by_day()))["error"]
    assert requests() == [("overtime", "2025-03-03 18:00", "2025-03-03 20:00")]


def test_it_leaves_a_closed_month_and_stores_nothing_in_a_dry_run():
    assert (load(export(*by_day()), dry_run=True)["created"], requests()) == ({"requests": 3}, [])
    load(export(approval()))
    close_month(access.operator(), date(2025, 3, 1))

    errors = [load(export(row))["error"] for row in (approval(state=REVOKED), approval(加班核算方式="申请调休"))]

    assert ["closed" in error for error in errors] == [True, True]
    assert (values("status"), values("compensation")) == (["approved"], ["pay"])
