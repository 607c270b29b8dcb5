"""A file as people really save it gives the same result as a clean one."""

from datetime import date, datetime, time
from decimal import Decimal
from io import BytesIO

import pytest
import xlrd
import xlwt
from hypothesis import example, given, settings
from hypothesis import strategies as st

from officeportal.company.models import Employee
from officeportal.imports.reading.delimited import decoded
from officeportal.imports.reading.values import identifier, number
from tests.imports.files import load, punches, reasons, requests, xlsx
from tests.support.people import hire

CLEAN = "工号,姓名,部门\nA1,赵一,研发部/后端组\nA2,钱二,销售部\n"
ROSTER = [("A1", "赵一", "研发部/后端组"), ("A2", "钱二", "销售部")]
pytestmark = pytest.mark.django_db


def roster():
    return list(Employee.objects.values_list("code", "name", "department__path"))


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in ("\t", ";", "|", "，", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",,\n,,,,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "gbk", "utf-16")),
        "员工花名册, 2025; 内部\n制表人：刘敏\n\n" + CLEAN + "合计,2人\n",
        CLEAN + "制表人：刘敏,审核人：陈明\n注：含试用期,\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("工号,姓名,部门", "Employee ID *,NAME (required),部门 Department"),
        CLEAN.replace("A2", "工号,姓名,部门\nA2"),
        '"部门","备注","姓名","工号"\n"研发部/后端组","a,\n""b""","赵一","A1"\n销售部,,钱二,Ａ２',
        "employeeId,name,department\nA1,赵一,研发部/后端组\nA2,钱二,销售部".encode("gbk"),
        xlsx(
            说明=[["请勿改动表头"]],
            名单=[[], [None, "花名册"], [None, "工号", "姓名", "部门"], *([None, *row] for row in ROSTER)],
        ),
        xlsx(名单=[["工号", "基本信息"], [None, "姓名", "部门"], *ROSTER], merged=["A1:A2", "B1:C1"]),
    ],
    ids=lambda content: "",
)
def test_it_reads_a_roster_however_it_was_saved(content):
    assert (load(content)["skipped"], roster()) == ([], ROSTER)


@pytest.mark.parametrize(
    ("name", "encoding"), [("王堃", "gbk"), ("张三", "gbk"), ("施喆", "utf-8"), ("Zoë Bâdö-Çörös", "utf-8")]
)
def test_it_reads_a_single_name_under_an_english_header(name, encoding):
    load(f"employeeId,name\nE1,{name}\n".encode(encoding))

    assert roster() == [("E1", name, None)]


@pytest.mark.parametrize(("word", "plain_rows"), [("研发部", 0), ("白板", 0), ("休", 0), ("研发部", 30_000)])
def test_it_reads_gbk_whose_only_chinese_is_one_repeated_word(word, plain_rows):
    text = "employeeId,name,department\n" + "A0,Ann,Sales\n" * plain_rows + f"A1,Bob,{word}\n" * 30

    assert decoded(text.encode("gbk")) == text


@pytest.mark.parametrize(
    ("written", "value"),
    [("3,5", "3.5"), ("3.5 天", "3.5"), ("3.50E+00", "3.5"), ("(1.5)", "-1.5"), ("1.5-", "-1.5"), ("－２", "-2")],
)
def test_it_reads_a_number_however_it_is_written(written, value):
    assert number(written) == Decimal(value)


@pytest.mark.parametrize("written", ["1002", "1002.0", "1,002", "'1002", '="1002"', "1.002E+03", "1.00200e+03"])
def test_it_undoes_what_a_spreadsheet_does_to_an_id(written):
    assert identifier(written) == "1002"


@pytest.mark.parametrize(
    "written",
    [
        *("2025/3/14 9:05", "2025.03.14 09:05:00", "2025年3月14日 9时5分", "２０２５－０３－１４　０９：０５"),
        *("2025-03-14T09:05:00.000", "2025-03-14T01:05:00Z", "2025-03-14 02:05+01:00", "20250314090500"),
        *("14/03/2025 09:05", "3/14/25 9:05 AM", "14.03.2025 09.05", "14-Mar-25 09:05", "2025/3/14 上午9:05:00"),
        *("Friday, March 14, 2025 9:05 a.m.", "2025-03-14 星期五 09:05", "45730.3784722222", "2025-03-13 次日09:05"),
    ],
)
def test_it_reads_a_moment_however_it_is_written(written):
    hire("A1", "赵一")

    assert (load(f"工号\t打卡时间\nA1\t{written}")["skipped"], punches()) == ([], [("A1", "2025-03-14 09:05")])


@pytest.mark.parametrize(("telling", "month_and_day"), [("25/12/2024", "04-03"), ("12/25/2024", "03-04")])
def test_it_takes_the_order_of_day_and_month_from_the_other_rows(telling, month_and_day):
    hire("A1", "赵一")

    load(f"employeeId,date,time\nA1,03/04/2025,9:00\nA1,{telling},9:00")

    assert punches() == [("A1", "2024-12-25 09:00"), ("A1", f"2025-{month_and_day} 09:00")]


def test_it_names_an_ambiguous_date_rather_than_guess():
    result = load("employeeId,name,hireDate\nA1,赵一,03/04/2025\nA2,钱二,05/05/2025")

    assert reasons(result) == {
        2: "“03/04/2025” is ambiguous: the order of day and month is not clear, so it could be 2025-03-04 or "
        "2025-04-03. Write dates as YYYY-MM-DD."
    }
    assert list(Employee.objects.values_list("hire_date", flat=True)) == [date(2025, 5, 5)]


def test_it_reads_excels_numbers_dates_and_times():
    hire("1001", "赵一")
    hire("0070", "钱二")
    rows = [
        ["工号", "日期", "打卡时间"],
        [1001, date(2025, 3, 3), time(8, 59, 59, 999000)],
        [70, None, datetime(2025, 3, 4, 18, 30)],
        [70, None, datetime(2025, 3, 5)],
        [1001, 45722, 0.75],
        [123456789012345678, date(2025, 3, 3), time(9)],
    ]

    result = load(xlsx(打卡=rows))

    assert punches() == [
        ("0070", "2025-03-04 18:30"),
        ("0070", "2025-03-05 00:00"),
        ("1001", "2025-03-03 09:00"),
        ("1001", "2025-03-06 18:00"),
    ]
    assert [(row["sheet"], row["row"], row["reason"][:32]) for row in result["skipped"]] == [
        ("打卡", 6, "A spreadsheet has rounded the ID")
    ]


def test_it_takes_no_column_of_bare_dates_for_midnight_punches():
    hire("A1", "赵一")

    result = load(xlsx(打卡=[["工号", "打卡时间"], ["A1", date(2025, 3, 3)]]))

    assert reasons(result) == {2: "“2025-03-03” has no time of day. Write it as YYYY-MM-DD HH:MM."}


def test_it_reads_xls():
    sheet = (workbook := xlwt.Workbook()).add_sheet("名单")
    for column, (heading, value) in enumerate({"工号": 1001, "姓名": "赵一", "入职日期": date(2020, 2, 3)}.items()):
        sheet.write(0, column, heading)
        sheet.write(1, column, value, xlwt.easyxf(num_format_str="YYYY/M/D" if column == 2 else "General"))
    workbook.save(file := BytesIO())

    load(file.getvalue())

    assert list(Employee.objects.values_list("code", "name", "hire_date")) == [("1001", "赵一", date(2020, 2, 3))]


def test_it_carries_a_merged_cell_down():
    load(xlsx(名单=[["部门", "工号", "姓名"], ["销售部", "A1", "赵一"], [None, "A2", "钱二"]], merged=["A2:A3"]))

    assert roster() == [("A1", "赵一", "销售部"), ("A2", "钱二", "销售部")]


def test_it_loses_only_the_line_with_a_stray_quote_or_separator():
    result = load('工号,姓名,班次\nA1,"赵一,\nA2,钱二,09:00-12:00,13:00-18:00\nA3,"孙三",\n')

    assert roster() == [("A3", "孙三", None)]
    assert reasons(result) == {
        2: "name (姓名) is damaged: it has a quotation mark that is never closed, or characters that cannot be read. "
        "Save the file as xlsx or as “CSV UTF-8”.",
        3: "The row has more cells than the header. Put quotation marks around a cell that holds the separator.",
    }


def test_it_follows_a_stray_quote_no_further_than_a_hundred_lines():
    result = load('工号,姓名\nA1,"赵一\n' + "".join(f"B{number},钱二\n" for number in range(100)) + 'A3,孙三"\n')

    assert (list(reasons(result)), result["created"]) == ([2], {"employees": 101})


@settings(max_examples=300)
@given(st.lists(st.text('éèüöñçÅøÉ员工号姓名张三BOSMGR" ', min_size=1, max_size=8), min_size=1, max_size=5))
@example(["员BOSS", "员MGR"])
@example(["José", "Müller", "René"])
def test_it_reads_valid_utf_8_as_utf_8(names):
    for header in ('"工号","姓名"\n', "employeeId,name\n", "# coding: gb18030\n"):
        text = header + "".join(f'"{name}","{name}"\n' for name in names)
        assert decoded(text.encode()) == text


@pytest.mark.parametrize(
    ("cell", "stored"),
    [
        (time(9, 0, 59, 930000), "03 09:01"),
        (time(9, 0, 59, 400000), "03 09:00:59"),
        (time(23, 59, 59, 930000), "04 00:00"),
        (datetime(2025, 3, 3, 9, 0, 59, 930000), "03 09:01"),
        ("09:00:59.93", "03 09:01"),
        ("23:59:59.93", "04 00:00"),
        ("0.9999999", "04 00:00"),
        ("2025-03-03 09:00:59.93", "03 09:01"),
        ("2025-03-03T01:00:59.93Z", "03 09:01"),
    ],
)
def test_it_rounds_a_time_to_the_second(cell, stored):
    hire("A1", "赵一")

    load(xlsx(打卡=[["工号", "日期", "打卡时间"], ["A1", date(2025, 3, 3), cell]]))

    assert punches() == [("A1", f"2025-03-{stored}")]


def as_xls(rows):
    sheet = (workbook := xlwt.Workbook()).add_sheet("表")
    for line, row in enumerate(rows):
        for column, value in enumerate(row):
            if value and value.startswith("#"):
                sheet.row(line).set_cell_error(
                    column, {text: code for code, text in xlrd.error_text_from_code.items()}[value]
                )
            elif value:
                sheet.write(line, column, value)
    workbook.save(file := BytesIO())
    return file.getvalue()


SAVERS = [
    lambda rows: xlsx(表=rows),
    as_xls,
    lambda rows: "\n".join(",".join(cell or "" for cell in row) for row in rows),
]


@pytest.mark.parametrize("save", SAVERS)
def test_it_skips_a_row_with_an_error_in_a_cell_that_it_reads(save):
    hire("A1", "赵一")
    rows = [
        [None, "工号", "类型", "开始时间", "结束时间", "状态", "天数"],
        [None, "A1", "病假", "2025-03-03", None, "#REF!", "1"],
        [None, "A1", "病假", "2025-03-04", "#VALUE!", "已通过", "1"],
        [None, "A1", "病假", "2025-03-05", None, "#N/A", "1"],
        [None, "A1", "病假", "2025-03-06", None, None, "#DIV/0!"],
    ]

    result = load(save(rows))

    assert [reason.partition(".")[0] for reason in reasons(result).values()] == [
        "status (状态), in cell F2, holds the error #REF!",
        "end (结束时间), in cell E3, holds the error #VALUE!",
        "status (状态), in cell F4, holds the error #N/A",
    ]
    assert requests() == [("sick", "2025-03-06", "2025-03-06")]


@pytest.mark.parametrize("save", SAVERS)
def test_it_takes_a_rosters_look_up_that_found_nothing_for_a_blank(save):
    result = load(save([["工号", "姓名", "部门"], ["A1", "赵一", "#N/A"], ["A2", "钱二", "#REF!"]]))

    assert (roster(), list(reasons(result))) == ([("A1", "赵一", None)], [3])


def test_it_reads_an_xls_with_half_a_character_in_a_cell_that_it_does_not_need():
    whole = as_xls([["工号", "姓名", "备注"], ["A1", "赵一", "截断"]])

    load(whole.replace("断".encode("utf-16-le"), b"\x3d\xd8"))

    assert roster() == [("A1", "赵一", None)]
