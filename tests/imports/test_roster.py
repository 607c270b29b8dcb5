from datetime import date
from decimal import Decimal

import pytest
import time_machine

from officeportal.company.models import Department, Employee
from officeportal.core.errors import PortalError
from tests.imports.files import load, reasons
from tests.support.attendance import usual_shift
from tests.support.people import hire

FULL = """工号,姓名,部门,入职日期,离职日期,上级工号,班次,考勤号,入职前工龄,邮箱,免打卡
A1,赵一,研发部/后端组,2020-02-03,,a2,19:30-07:30,0071,2.5,zhao@example.com,否
A2,钱二,研发部,2019-01-01,2030-06-30,,,,,,是
"""
pytestmark = pytest.mark.django_db


def test_it_adds_people_with_every_column_and_then_nothing():
    first, again = load(FULL), load(FULL.replace("0071", "71"))

    assert first["created"] == {"employees": 2, "departments": 2, "shifts": 1}
    assert (again["created"], again["updated"], again["unchanged"]) == ({}, 0, 2)
    fields = (
        "department__path",
        "hire_date",
        "end_date",
        "manager__code",
        "clock_id",
        "prior_years",
        "email",
        "exempt",
    )
    assert list(Employee.objects.values_list(*fields)) == [
        ("研发部/后端组", date(2020, 2, 3), None, "A2", "0071", Decimal("2.5"), "zhao@example.com", False),
        ("研发部", date(2019, 1, 1), date(2030, 6, 30), None, "", 0, "", True),
    ]
    assert usual_shift(Employee.objects.get(code="A1"), date(2020, 2, 3)).hours == "19:30-07:30"


def test_it_updates_by_id_and_keeps_what_is_blank():
    load(FULL)

    result = load("employeeId,name,department,email,exempt\na1,,销售部,,yes\nA2,钱二,,,")

    assert (result["updated"], result["unchanged"]) == (1, 1)
    assert result["changes"] == ["赵一 (A1): exempt from punching: no → yes; department: 研发部/后端组 → 销售部"]
    assert Employee.objects.values_list("name", "email", "manager__code").get(code="A1") == (
        "赵一",
        "zhao@example.com",
        "A2",
    )


@time_machine.travel("2025-06-10 12:00+08:00")
@pytest.mark.parametrize(("effective", "first_day"), [("2025-05-01", date(2025, 5, 1)), ("", date(2025, 6, 10))])
def test_it_leaves_earlier_days_their_shift(effective, first_day):
    employee = hire("A1", "赵一").employee
    file = f"工号,姓名,班次,生效日期\nA1,,08:00-17:00,{effective}"

    assert [load(file)["updated"], load(file)["updated"]] == [1, 0]
    assert usual_shift(employee, first_day).hours == "08:00-17:00"
    assert usual_shift(employee, first_day - date.resolution).hours == "09:00-12:00,13:00-18:00"


def test_it_reports_each_bad_row_and_stores_the_rest():
    result = load(
        "employeeId,name,department,hireDate,managerId,email\n"
        "A1,赵一,,2025-02-30\nA2,,\nA3,孙三,空部门,,NOBODY\nA4,周四,,,,not-mail\nA5,吴五\nA5,郑六\nA5,吴五\n,冯七\n"
    )

    assert reasons(result) == {
        2: "“2025-02-30” does not exist in the calendar.",
        3: "name (姓名) is empty.",
        4: "managerId (上级工号): Employee “NOBODY” was not found. "
        "Import the roster first, or choose to add missing people.",
        5: "email: Enter a valid email address.",
        7: "It contradicts row 6, which was used instead.",
        9: "employeeId (工号) is empty.",
    }
    assert (result["created"], result["unchanged"]) == ({"employees": 1}, 1)
    assert not Department.objects.exists()


def test_it_knows_an_id_that_lost_its_zeros_but_never_merges_two_people():
    hire("007", "赵一")
    hire("008", "钱二")

    result = load("工号,姓名,邮箱\n7,赵一,zhao@example.com\n8,孙三,")

    assert list(Employee.objects.values_list("code", "email")) == [("007", "zhao@example.com"), ("008", "")]
    assert reasons(result) == {
        3: "“8” differs from the ID of 钱二 (008) only in leading zeros. Write the ID in full, as text."
    }


def test_it_needs_no_more_queries_for_more_people(django_assert_max_num_queries):
    rows = "".join(f"P{number},Person {number},Sales,P{number // 10},08:00-17:00\n" for number in range(1, 400))

    with django_assert_max_num_queries(120):
        result = load(f"employeeId,name,department,managerId,shift\n{rows}P0,Chief\n")

    assert (result["created"]["employees"], result["skipped"]) == (400, [])


def test_it_is_for_hr_only(people):
    with pytest.raises(PortalError, match="Only HR"):
        load(FULL, actor=people.manager)
