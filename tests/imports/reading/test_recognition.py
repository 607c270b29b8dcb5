"""Other lists of people are not rosters, and a heading that may mean something else overwrites nothing."""

from datetime import date

import pytest

from officeportal.company.models import Employee
from tests.imports.files import load, xlsx
from tests.support.people import hire

pytestmark = pytest.mark.django_db
PAY_SHEET = "工号,姓名,部门,基本工资,绩效,社保,实发\nA1,赵壹,成本中心7,1,2,3,4"


@pytest.fixture(autouse=True)
def _zhao(db):
    hire("A1", "赵一", "研发部", hire_date=date(2019, 3, 1))


def stored(code="A1"):
    return Employee.objects.values_list("name", "department__path", "hire_date", "end_date").get(code=code)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("工号,姓名,培训课程,开始日期,结束日期\nA1,赵一,消防,2026-03-02,2026-03-03", "培训课程"),
        ("工号,姓名,开始日期,结束日期\nA1,赵一,2026-03-02,2026-03-03", "结束日期"),
        ("工号,姓名,部门,项目,开始日期\nA1,赵一,项目部,甲,2026-03-02", "项目"),
        ("Employee ID,Name,Start Date,End Date\nA1,赵一,2026-03-02,2026-03-03", "End Date"),
        ("Employee ID,Name,Course,End Date\nA1,赵一,Safety,2026-03-03", "Course"),
        (PAY_SHEET, "基本工资"),
        ("工号,姓名,部门,实发工资\nA1,赵壹,成本中心7,1", "实发工资"),
        ("序号,工号,姓名,入职日期,底薪,提成,津贴,扣款\n1,A1,赵壹,2020-01-01,1,2,3,4", "提成"),
        ("工号,姓名,上衣,裤子,鞋码\nA1,赵壹,L,L,42", "鞋码"),
    ],
)
def test_it_takes_no_other_list_of_people_for_a_roster(content, named):
    error = load(content)["error"]

    assert error.startswith("The file was not recognised.")
    assert named in error
    assert stored() == ("赵一", "研发部", date(2019, 3, 1), None)


def test_it_reads_one_as_a_roster_if_hr_says_so():
    assert load(PAY_SHEET, is_roster=True)["changes"] == [
        "赵一 (A1): name: 赵一 → 赵壹; department: 研发部 → 成本中心7"
    ]


def test_it_leaves_out_such_a_sheet_beside_others():
    pay = [line.split(",") for line in PAY_SHEET.splitlines()]

    result = load(xlsx(打卡=[["工号", "打卡时间"], ["A1", "2025-03-03 09:00"]], 工资=pay))

    assert (result["layout"], stored()[0]) == ("punches", "赵一")
    assert "“工资” lists people" in result["notes"][0]


def test_it_reads_a_wide_roster_of_a_real_company():
    extra = ["性别", "身份证号", "手机号码", "岗位", "学历", "毕业院校", "合同到期日", "紧急联系人", "工位"]

    load(f"序号,工号,姓名,部门,入职日期,{','.join(extra)}\n1,A1,赵一,销售部,2019-04-01" + ",x" * len(extra))

    assert stored() == ("赵一", "销售部", date(2019, 4, 1), None)


@pytest.mark.parametrize(
    "header",
    [
        "工号,姓名,入职日期,开始日期,结束日期",
        "Employee ID,Name,Hire Date,Start Date,End Date",
        "Employee ID,Name,Hire Date,Hire Date (group),End Date (contract)",
    ],
)
def test_it_takes_the_hire_date_and_not_a_contracts(header):
    result = load(f"{header}\nA1,赵一,2019-04-01,2026-01-01,2028-12-31\nA2,钱二,,2026-01-01,2028-12-31")

    assert (stored()[2:], stored("A2")[2:]) == ((date(2019, 4, 1), None), (None, None))
    assert header.rpartition(",")[2] in result["notes"][0]


def test_it_takes_a_leaving_date_before_an_end_date():
    load("Employee ID,Name,End Date,Termination Date\nA1,赵一,2028-12-31,2026-06-30")

    assert stored()[3] == date(2026, 6, 30)


def test_it_fills_only_gaps_from_a_start_date():
    result = load("Employee ID,Name,Start Date\nA1,赵一,2026-01-01\nA2,钱二,2026-01-01")

    assert (stored()[2], stored("A2")[2]) == (date(2019, 3, 1), date(2026, 1, 1))
    assert result["differences"] == ["赵一 (A1), hire date: the portal has 2019-03-01, and the file has 2026-01-01."]
