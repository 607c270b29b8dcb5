from datetime import date, datetime, timedelta
from io import BytesIO

import openpyxl
import pytest
import time_machine
from django.utils import translation

from attendance.models import RotaEntry
from attendance.reports import payroll
from attendance.reports.months import month_report
from attendance.scheduling.shifts import ensure_shift
from officeportal.company.models import Employee
from tests.imports.files import load, reasons, xlsx
from tests.support.attendance import OPERATOR
from tests.support.people import hire

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _team(db):
    hire("11", "赵一")
    hire("12", "钱二")
    ensure_shift(OPERATOR, "08:00-20:00", name="白班")
    ensure_shift(OPERATOR, "20:00-08:00", name="夜班")
    with time_machine.travel("2026-10-28 12:00+08:00"):
        yield


def planned(code="11"):
    entries = RotaEntry.objects.filter(employee__code=code).order_by("date")
    return {str(each.date): each.shift.name if each.shift else "free" if each.is_free else "rest" for each in entries}


def grid(title, days, *, weekdays=None, cells=None):
    under = [["", "", *weekdays]] if weekdays else []
    rows = [[title], ["工号", "姓名", *days], *under, ["11", "赵一", *(cells or ["白班"] * len(days))]]
    return "\n".join("\t".join(map(str, row)) for row in rows)


def test_it_reads_a_team_leaders_sheet_and_then_nothing():
    file = xlsx(
        Sheet=[
            ["2026年11月 注塑车间排班表"],
            ["制表日期：2026-10-25"],
            ["序号", "工号", "姓名", 1, 2, 3, 4, 5, "出勤天数"],
            [None, None, None, "日", "一", "二", "三", "四"],
            ["甲班"],
            [1, 11, "赵一", "白班", "夜班", "休", "自由工时", None, 2],
            [2, None, "钱 二", "休", None, None, "9:00-18:00", "/", 1],
            [None, None, "白班人数", 1, 0, 0, 0, 0],
            ["合计", None, None, 1, 1, 0, 1, 0],
            ["图例", None, None, "白班", "08:00-20:00"],
            ["注：白班 08:00-20:00，夜班 20:00-08:00"],
        ],
        merged=["D7:F7"],
    )

    first, again = load(file), load(file)

    assert (first["layout"], first["skipped"], first["created"]) == ("rotaGrid", [], {"shifts": 1, "rota": 8})
    assert planned() == {"2026-11-01": "白班", "2026-11-02": "夜班", "2026-11-03": "rest", "2026-11-04": "free"}
    assert list(planned("12").values()) == ["rest", "rest", "rest", "09:00-18:00"]
    assert ["序号, 出勤天数" in first["notes"][0], "only - or /" in first["notes"][1]] == [True, True]
    assert (again["created"], again["updated"], again["unchanged"]) == ({}, 0, 8)


@pytest.mark.parametrize(
    ("title", "days"),
    [
        *(
            (title, [1, 2, 3])
            for title in ("2026-11", "2026.11排班", "202611", "26年11月", "二〇二六年十一月", "11月份")
        ),
        *(
            (title, ["1日", "2日", "3日"])
            for title in ("Rota for Nov 2026", "November", "11/2026", "年份\t2026\t月份\t11")
        ),
        ("2026-11-01 ~ 2026-11-03", ["01", "02", "03"]),
        ("", ["2026-11-01", "2026/11/2", "2026年11月3日"]),
        ("", ["11月1日", "11月2日", "11月3日"]),
        ("", ["11 月 1 日", "11 月 2 日", "11 月 3 日"]),
        ("", ["11月1日", 2, 3]),
        ("", ["11/1 周日", "11/2(一)", "11/3 星期二"]),
        ("", ["1/11", "2/11", "3/11"]),
        ("", ["01/11/2026", "02/11/2026", "03/11/2026"]),
        ("", ["11/1/26", "11/2/26", "11/3/26"]),
        ("", ["Sun 1 Nov", "2-Nov", "Nov 3rd"]),
        ("", [46327, 46328, 46329]),
        ("2026年11月", ["1 日", "2 一", "3 Tue"]),
    ],
)
def test_it_reads_days_and_months_as_people_write_them(title, days):
    assert load(grid(title, days))["error"] is None
    assert list(planned()) == ["2026-11-01", "2026-11-02", "2026-11-03"]


def test_it_takes_the_month_from_a_sheets_name_and_days_from_any_row_of_the_header():
    start = datetime(2026, 12, 1)
    file = xlsx(
        **{
            "2026年10月": [[None, "四", "五"], ["姓名\\日期", 1, 2], ["赵一", "白班", "休"]],
            "11月": [["日期", 1, 2], ["姓名", "Sun", "Mon"], ["赵一", "白班", "休"]],
            "x": [["工号", "日期"], [None, start, start + timedelta(days=1)], [11, "白班", "休"]],
        }
    )

    assert load(file)["skipped"] == []
    assert list(planned()) == [f"2026-{month}-0{day}" for month in (10, 11, 12) for day in (1, 2)]


@pytest.mark.parametrize(
    ("title", "days", "weekdays", "period"),
    [
        ("2026年11月", [30, 31, 1, 2], None, ("2026-10-30", "2026-11-02")),
        ("2026年11月", [29, 30, 1, 2], None, ("2026-11-29", "2026-12-02")),
        ("2026年12月", [30, 31, 1], "三四五", ("2026-12-30", "2027-01-01")),
        ("2026年12月30日-1月1日", [30, 31, 1], None, ("2026-12-30", "2027-01-01")),
        ("2026年8月", [31, *range(1, 32)], None, ("2026-07-31", "2026-08-31")),
        ("2027年1月", ["12月31日", "1月1日"], None, ("2026-12-31", "2027-01-01")),
        ("1月排班", [1, 2], None, ("2027-01-01", "2027-01-02")),
        ("3月排班", [1, 2], "日一", ("2026-03-01", "2026-03-02")),
    ],
)
def test_it_places_days_across_a_months_end_or_without_a_year(title, days, weekdays, period):
    load(grid(title, days, weekdays=weekdays))

    assert (min(planned()), max(planned())) == period


@pytest.mark.parametrize(
    "file",
    [
        "11月3日,11月2日,11月1日,姓名\n休,夜班,白班,赵一",
        "姓名,岗位,2026年11月,,\n,,1,2,3\n赵一,员工,白班,夜班,休\n平均,,7.5,7.5,7.5",
    ],
)
def test_it_finds_the_people_and_the_days_wherever_they_stand(file):
    assert load(file)["skipped"] == []
    assert planned() == {"2026-11-01": "白班", "2026-11-02": "夜班", "2026-11-03": "rest"}


def test_it_says_which_dates_it_has_inferred():
    assert load(grid("11月", [1, 2]))["notes"] == ["The days of “file” were taken to be 2026-11-01 to 2026-11-02."]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (grid("排班表\t制表日期：2026-10-25", [1, 2, 3]), "Its days have no month"),
        (grid("3月排班", [1, 2]), "Its days have no year"),
        (grid("2026年8月", [30, 31, 1]), "could start on 2026-07-30 or on 2026-08-30"),
        (xlsx(**{"11月": [["2026年10月"], ["姓名", 1, 2], ["赵一", "休", "休"]]}), "2026-10-01 or on 2026-11-01"),
        (grid("2026年11月", [1, 2], weekdays="四五"), "2026-11-01 has the wrong one"),
        (grid("2027年1月", ["2026-01-01", "2026-01-02"]), "Its title says 2027"),
        (grid("2026年11月", [1, 2, 2, 3]), "“2” is there twice"),
        (grid("", ["11.8", "11.9", "11.1", "11.11"]), "“11.1” is there twice, or out of order"),
        (grid("", ["03/04/2026"]), "order of day and month"),
        (grid("2026年11月", [1, "", 2, ""]), "Cell D3 is under no day"),
        (grid("2026年11月", [1, 2, 3], cells=["早", "中", "休"]), "none of its shifts was found: 早, 中"),
    ],
)
def test_it_refuses_a_grid_with_its_cause(file, cause):
    assert cause in load(file)["error"]
    assert planned() == {}


def test_it_skips_a_bad_cell_or_person_once_and_stores_the_rest():
    rows = "11,赵一,白班,中班,中班,白班\n12,钱二,夜班,#REF!,休,\n99,无名,休,休,休,"

    result = load(f"2026年11月\n工号,姓名,28,29,30,31\n{rows}")

    assert [(row["row"], row["reason"][:28]) for row in result["skipped"]] == [
        (3, "Shift “中班” was not found. Gi"),
        (3, "“2026-11-31” does not exist "),
        (4, "shift (班次), in cell D4, hold"),
        (5, "Employee “99” was not found."),
    ]
    assert (planned(), len(planned("12"))) == ({"2026-11-28": "白班"}, 2)


def test_it_reads_each_block_under_its_own_days():
    load(
        "2026年11月排班\n姓名,1,2,3,4\n赵一,白班\n,5,6,7,8\n赵一,,夜班\n乙班\n姓名,1,2,3,4\n钱二,休\n"
        "12月排班\n姓名,1,2,3,4\n赵一,休"
    )

    assert planned() == {"2026-11-01": "白班", "2026-11-06": "夜班", "2026-12-01": "rest"}
    assert planned("12") == {"2026-11-01": "rest"}


@pytest.mark.parametrize("header", ["Employee ID,Name,Department", "工号,姓名,部门"])
def test_it_reads_what_the_rota_page_exports_and_never_as_a_roster(header):
    days = f"{header},2026-11-01,2026-11-02,2026-11-03\n11,赵壹,销售部"

    empty, filled = load(f"{days},,,"), load(f"{days},free,rest,白班", is_roster=True)

    assert (empty["error"], empty["notes"]) == (None, ["No day of the rota is filled in, so nothing changes."])
    assert (filled["created"], list(planned().values())) == ({"rota": 3}, ["free", "rest", "白班"])
    assert Employee.objects.get(code="11").name == "赵一"


def test_it_takes_free_hours_in_the_long_layout():
    assert reasons(load("工号,日期,班次\n11,2026-11-01,自由工时\n11,2026-11-02,Free")) == {}
    assert list(planned().values()) == ["free", "free"]


@pytest.mark.parametrize(
    "file",
    [
        grid("排 班 信 息 表 2026-11", [1, 2, 3], cells=[1, "", 1]),
        grid("2026年11月考勤表", [1, 2, 3], cells=["白班", "休", "√"]),
        grid("2026年11月", [1, 2, 3], cells=["白班", "休息", "正常"]),
        grid("2026年11月", [1, 2, 3], cells=["07:49-17:31", "07:52-18:04", "08:01-17:36"]),
    ],
)
def test_it_takes_no_record_of_attendance_for_a_rota(file):
    assert "shows attendance or a clock's numbers" in load(file)["error"]


@pytest.mark.parametrize("cells", ["A,B", ","])
def test_it_still_reads_a_roster_with_numbered_columns(cells):
    assert load(f"工号,姓名,部门,入职日期,1,2\n13,孙三,车间,2020-01-01,{cells}")["layout"] == "roster"


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_it_imports_no_part_of_the_payroll_workbook(language):
    with translation.override(language):
        payroll.write_workbook(month_report(OPERATOR, date(2026, 9, 1)), file := BytesIO())
    sheets = [xlsx(**{sheet.title: sheet.values}) for sheet in openpyxl.load_workbook(file)]

    errors = [load(each)["error"] for each in (file.getvalue(), *sheets)]

    assert [error.startswith("The file was not recognised.") for error in errors] == [True] * 4
