from datetime import date

import pytest

from attendance.models import LeaveType, Request, Shift
from officeportal.company.models import Employee
from tests.imports.exports import dingtalk, wecom
from tests.imports.files import load, punches, reasons, requests, rota
from tests.support.attendance import usual_shift
from tests.support.people import call, hire

DAY = "常日班 08:30-18:00"
pytestmark = pytest.mark.django_db


def everyone():
    return list(Employee.objects.values_list("code", "name", "end_date"))


def test_it_works_out_its_own_results_from_dingtalks_facts(people):
    file = dingtalk(
        [
            ("2025-03-03", DAY, None),
            ("2025-03-04", DAY, "事假03-04 08:30到03-04 12:00 3.5小时"),
            ("2025-03-05", None, None),
        ],
        [
            ("2025-03-03", "2025-03-03 08:31", "正常"),
            ("2025-03-03", "2025-03-03 17:00", "早退"),
            ("2025-03-03", "2025-03-03 18:30", "打卡无效:此记录已被更新"),
            ("2025-03-04", "2025-03-04 13:40", "请假"),
            ("2025-03-04", "2025-03-04 18:00", "正常"),
        ],
    )

    first, again = load(file), load(file)

    assert (first["layout"], first["skipped"]) == ("dingtalk", [])
    assert first["created"] == {"employees": 1, "departments": 2, "shifts": 1, "groups": 1, "memberships": 1} | {
        "rota": 3,
        "punches": 4,
        "requests": 1,
    }
    assert (again["created"], again["updated"]) == ({}, 0)
    month = call(people.hr, "checkAttendance", employeeId="D1", month="2025-03")
    assert (month["department"], month["lateTimes"], month["earlyLeaveTimes"]) == ("示例/研发部", 1, 1)
    assert any("does not state lunch breaks" in note for note in first["notes"])
    assert usual_shift(Employee.objects.get(code="D1"), date(2025, 4, 1)).name == "常日班"


@pytest.mark.parametrize(
    ("cell", "name", "hours"),
    [
        ("夜班 21:30-次日05:30", "夜班", "21:30-05:30"),
        ("8:30班 08:30-18:00", "8:30班", "08:30-18:00"),
        ("早08:00-17:00 08:00-17:00", "早08:00-17:00", "08:00-17:00"),
        ("两段 09:00-12:00 13:30-18:00", "两段", "09:00-12:00,13:30-18:00"),
        ("三段 06:00-09:00 10:00-13:00 16:00-19:00", "三段", "06:00-13:00,16:00-19:00"),
        ("大夜 20:00-次日00:00 次日01:00-次日08:00", "大夜", "20:00-00:00,01:00-08:00"),
        ("早班 06:00-14:00\n晚班 17:00-22:00", "早班", "06:00-14:00,17:00-22:00"),
        ("常日班 08:30-18:00（弹性）", "常日班", "08:30-18:00"),
        ("值班 08:00-次日08:00", "值班", "08:00-08:00"),
        ("晚班 16:00-24:00", "晚班", "16:00-00:00"),
        *((cell, None, None) for cell in ("休息", "自由工时", "未排班", "不在考勤组")),
    ],
)
def test_it_reads_dingtalks_shifts(cell, name, hours):
    load(dingtalk([("2025-03-01", cell, None)]))

    assert rota() == [("D1", "2025-03-01", hours)]
    assert list(Shift.objects.filter(check_next_to_leave=False).values_list("name", flat=True)) == [name] * bool(name)


def test_it_names_those_whose_usual_shift_it_cannot_tell():
    other = ("钱二", "D2", "0701")
    days = [
        ("2025-03-03", DAY, None),
        ("2025-03-03", DAY, None, other),
        ("2025-03-04", "晚班 16:00-24:00", None, other),
    ]

    notes = load(dingtalk(days, as_text=True, group_on=lambda day: None))["notes"]

    assert [note.rpartition(": ")[2] for note in notes if "default shift" in note] == ["钱二 (D2)."]


def test_it_puts_a_shift_on_the_date_on_which_it_starts():
    load(dingtalk([("2025-03-01", "零点 次日00:00-次日08:00", None), ("2025-03-02", "休息", None)], as_text=True))

    assert rota() == [("D1", "2025-03-01", None), ("D1", "2025-03-02", "00:00-08:00")]


def test_it_keeps_hrs_lunch_break_and_tells_shifts_of_one_name_apart():
    load(dingtalk([("2025-03-03", DAY, None)], as_text=True))
    Shift.objects.filter(name="常日班").update(hours="08:30-12:00,13:30-18:00")

    load(dingtalk([("2025-04-01", DAY, None), ("2025-04-02", "常日班 08:00-17:30", None)], as_text=True))

    assert [hours for *_, hours in rota()] == ["08:30-12:00,13:30-18:00"] * 2 + ["08:00-17:30"]


def test_it_reads_every_approval_of_a_day_once():
    maternity = "产假10-20 08:30到03-26 18:00 158天"
    several = (
        "奖优年假01-06 08:30到01-06 12:00 0.5天，外出01-06 14:00到01-06 15:00 1小时\n加班01-06 19:00到01-07 01:00 6小时"
    )
    other = ("钱二", "D2", "0701")

    result = load(
        dingtalk(
            [
                ("2025-01-02", DAY, maternity, other),
                ("2025-01-03", DAY, maternity, other),
                ("2025-01-04", "休息", "加班01-04 09:00到01-04 12:00 3小时"),
                ("2025-01-06", DAY, several),
                ("2025-01-08", DAY, "用车申请,补卡申请01-08 08:30到01-08 08:30\n病假(长期)01-08 下午到01-09 上午 1天"),
                ("2025-01-10", DAY, "出差01-10到01-11 2天\n换班01-10 08:30到01-10 18:00"),
            ]
        )
    )

    assert requests()[:4] == [
        ("maternity", "2024-10-20 08:30", "2025-03-26 18:00"),
        ("overtime", "2025-01-04 09:00", "2025-01-04 12:00"),
        (LeaveType.objects.get(name_zh="奖优年假", unit="days").code, "2025-01-06 08:30", "2025-01-06 12:00"),
        ("offsite", "2025-01-06 14:00", "2025-01-06 15:00"),
    ]
    assert sorted(period for _type, *period in requests()[4:]) == [
        ["2025-01-06 19:00", "2025-01-07 01:00"],
        ["2025-01-08 08:30", "2025-01-08 08:30"],
        ["2025-01-08 pm", "2025-01-09 am"],
        ["2025-01-10", "2025-01-11"],
    ]
    assert [request.compensation for request in Request.objects.filter(kind="overtime").order_by("start_date")] == [
        "timeOff",
        "pay",
    ]
    assert (list(reasons(result)), len(rota())) == ([10], 6)


@pytest.mark.parametrize("between", ["\n", "，", " ", " ; ", "\r\n\r\n"])
@pytest.mark.parametrize("until", ["到", " – "])
def test_it_parts_approvals_however_they_are_joined(between, until):
    cell = between.join(
        ["补卡申请03-03 08:30到03-03 08:30", "事假03-03 09:00到03-03 10:00 1小时", "年假03-03 13:30到03-03 18:00 0.5天"]
    )

    result = load(dingtalk([("2025-03-03", DAY, cell.replace("到", until))]))

    assert (result["skipped"], [kind for kind, *_ in requests()]) == ([], ["correction", "personal", "annual"])


def test_it_makes_no_leave_type_of_an_approval_that_it_cannot_read():
    result = load(dingtalk([("2025-03-03", DAY, "事假03-03 09:00→03-03 10:00 1小时")]))

    assert (list(reasons(result)), requests(), "leaveTypes" in result["created"]) == ([5], [], False)


def test_it_takes_no_unmerged_row_of_days_for_a_person():
    result = load("姓名,考勤组,UserId,打卡时间,,\n,,,劳动节,六,日\n赵一,默认,0700,08:00,,")

    assert (result["skipped"], everyone()) == ([], [("0700", "赵一", None)])


def test_it_tells_people_apart_by_account():
    accounts = [
        ("张伟", None, "001"),
        ("张伟", None, "002"),
        ("孙三（离职）", "D3", "003"),
        ("周四", "D3", "004"),
        ("吴五（离职）", "D5", "005"),
        ("吴五", "D5", "006"),
    ]
    days = [("2025-03-03", None if account[2] == "006" else DAY, None, account) for account in accounts]

    first, again = load(dingtalk(days, as_text=True)), load(dingtalk(days, as_text=True))

    assert everyone() == [
        ("001", "张伟", None),
        ("002", "张伟", None),
        ("003", "孙三", date(2025, 3, 3)),
        ("D3", "周四", None),
        ("D5", "吴五", None),
    ]
    assert [hours for *_, hours in rota()] == ["08:30-18:00"] * 5
    assert (first["skipped"], again["created"], again["updated"]) == ([], {}, 0)


def test_it_keeps_what_the_roster_says_and_finds_someone_who_has_since_got_an_id():
    hire("D1", "赵壹", "销售部")
    hire("0701", "钱二", "销售部")
    hire("E3", "孙三", "销售部", clock_id="0702")
    accounts = [("赵一", "D1", "0700"), ("钱二", "D2", "0701"), ("孙三", None, "0702")]

    result = load(dingtalk([("2025-03-03", DAY, None, account) for account in accounts], as_text=True))

    assert (result["created"], result["updated"]) == (
        {"shifts": 1, "groups": 1, "memberships": 3, "rota": 3, "punches": 3},
        0,
    )


def test_it_moves_a_leavers_last_day_only_forwards_and_never_past_hrs():
    def last_day_after(day):
        load(dingtalk([(day, DAY, None, ("赵一（离职）", "D1", "0700"))], as_text=True))
        return str(Employee.objects.get().end_date)

    assert [last_day_after(day) for day in ("2025-03-31", "2025-04-15", "2025-02-28")] == [
        "2025-03-31",
        "2025-04-15",
        "2025-04-15",
    ]
    load("工号,姓名,离职日期\nD1,,2025-04-10")
    assert last_day_after("2025-04-15") == "2025-04-10"


def test_it_reads_wecom():
    hours = "09:00-12:00、13:00-18:00"
    file = wecom(
        [
            ("2025-03-03", hours, "调休假1.0天（3/3 下午 - 3/4 上午）"),
            ("2025-03-04", hours, "调休假1.0天（3/3 下午 - 3/4 上午）；补卡申请（03-04 18:00）"),
            ("2025-03-05", "--", "出差11.7小时（3/5 08:21 - 3/5 20:00）"),
        ],
        [
            ("2025-03-03", "09:36", "正常"),
            ("2025-03-03", "--", "无需打卡（请假）"),
            ("2025-03-04", "次日00:30", "正常"),
        ],
    )

    result = load(file)

    assert (result["layout"], result["skipped"]) == ("wecom", [])
    assert punches() == [("0700", "2025-03-03 09:36"), ("0700", "2025-03-05 00:30")]
    assert [hours for *_, hours in rota()] == ["09:00-12:00,13:00-18:00"] * 2 + [None]
    assert Shift.objects.get(name="弹性").check_next_to_leave is False
    assert requests() == [
        ("inLieu", "2025-03-03 pm", "2025-03-04 am"),
        ("correction", "2025-03-04 18:00", "2025-03-04 18:00"),
        ("offsite", "2025-03-05 08:21", "2025-03-05 20:00"),
    ]
