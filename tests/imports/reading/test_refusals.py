from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from officeportal.imports.reading.sheets import MOST_BYTES, MOST_ROWS
from tests.imports.exports import dingtalk, wecom
from tests.imports.files import load, xlsx

pytestmark = pytest.mark.django_db
WORKBOOK = xlsx(a=[["工号", "姓名"], ["A1", "赵一"]])


def padded_workbook():
    with ZipFile(file := BytesIO(WORKBOOK), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings2.xml", b" " * 30 * 2**20)
    return file.getvalue()


def sprawling_workbook():
    workbook = openpyxl.load_workbook(BytesIO(WORKBOOK))
    workbook.active["XFD1048576"] = "x"
    workbook.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "The file is empty."),
        (lambda: xlsx(a=[]), "The file is empty."),
        (lambda: "工号,姓名\n", "The file has a header but no rows."),
        (lambda: "Dear all,\nlunch is at noon.", "The file was not recognised. It needs a header row"),
        (lambda: "名单\n工号,姓名,日期,上班\nA1,赵一,2025-03-03,9:00", "The header in row 2 is nearest to the layout"),
        (lambda: "employeeId,type,year\nA1,annual,2025", "“Leave balances”, but lacks: remaining (剩余)."),
        (lambda: "工号,姓名,姓名\nA1,赵一,钱二", "“file” has the column name (姓名) twice."),
        (lambda: "<html><table><tr><td>工号", "The file is a web page or XML"),
        (lambda: "employeeId,name\nA1,José\n".encode("cp1252"), "nor text in UTF-8, GBK or UTF-16"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "nor text in UTF-8, GBK or UTF-16"),
        (lambda: "roomId,capacity\nA1,", "capacity (容量) is empty."),
        (lambda: WORKBOOK[:-200], "The workbook cannot be read"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "The workbook cannot be read"),
        (sprawling_workbook, "stray cells far beyond its table"),
        (padded_workbook, "The workbook is too large: it unpacks to 30 MB"),
        (lambda: bytes(MOST_BYTES + 1), "The file is too large: the limit is 100 MB."),
        (lambda: "工号,姓名\n" + "A1,x\n" * MOST_ROWS, "The file has too many rows: the limit is 1,100,000."),
    ],
)
def test_it_refuses_a_file_with_the_cause(make, cause):
    result = load(make())

    assert cause in result["error"]
    assert result["created"] == {}


HEADERS = [
    "employeeId,name,department,hireDate,endDate,managerId,shift,clockId,priorYears,email,exempt,effectiveDate",
    *("employeeId,date,shift", "employeeId,date,time", "employeeId,type,start,end,status,compensation,half"),
    *("employeeId,type,year,remaining", "roomId,name,capacity,equipment", "1,2025-03-03 09:00:00,1"),
]
WORDS = [
    *("", "E10086", "E10002", "007", "annual", "overtime", "correction", "rest", "09:00-18:00", "00:00-00:00", "24:00"),
    *("2025-03-03", "2025-03-03 09:00", "1950-01-01 00:00+14:00", "2199-12-31 24:00", "0000-00-00", "31/12/99", "am"),
    *("2025", "-1", "999999999.999", "1e400", "NaN", "99999", "²", "٣", "\0", '"', "/" * 30, "a/" * 30, "x" * 300),
]
CELLS = st.one_of(
    st.sampled_from(WORDS), st.text("0123456789-/:. 年月日次上午Marpm+TZ", max_size=18), st.text(max_size=5)
)
GOOD_ROWS = [
    "N1,新人,部门,2020-01-01,2030-01-01,E10002,09:00-18:00,7,1,a@example.com,no,2025-03-03",
    *("E10086,2025-03-03,rest", "E10086,2025-03-03,09:00", "E10086,sick,2025-03-03,2025-03-03,approved,,"),
    *("E10086,annual,2025,3", "A1,Room,8,projector", "E10086,2025-03-03 09:00:00,1"),
]


def accounts_for_itself(result):
    return result["error"] or result["created"] or result["updated"] or result["unchanged"]


@settings(max_examples=300)
@given(layout=st.integers(0, len(HEADERS) - 1), edits=st.lists(st.tuples(st.integers(0, 11), CELLS), max_size=3))
def test_it_never_crashes_on_a_row(people, layout, edits):
    cells = GOOD_ROWS[layout].split(",")
    for position, text in edits:
        cells[position % len(cells)] = text

    assert accounts_for_itself(load(f"{HEADERS[layout]}\n{','.join(cells)}", dry_run=True, create_missing=True))


@settings(max_examples=100)
@given(
    export=st.sampled_from([dingtalk, wecom]),
    shift=st.from_regex(r"班? ?((次日)?[0-2]\d:[0-6]0-(次日)?[0-2]\d:00[ 、]?){0,4}", fullmatch=True),
    approval=st.from_regex(
        r"(事假|加班|补卡|外出|奇假)?（?[01]\d[-/][0-3]\d( [0-2]\d:00| [上下]午)?"
        r"(到[01]\d-[0-3]\d( [0-2]\d:00| 上午)?)?）?( 1天)?",
        fullmatch=True,
    ),
)
def test_it_never_crashes_on_an_export(export, shift, approval):
    assert accounts_for_itself(load(export([("2025-03-03", shift, approval)], as_text=True), dry_run=True))


@settings(max_examples=100)
@given(
    start=st.sampled_from([b"", b"employeeId,name\n", b"\xff\xfe", b"1\t2025-03-03 09:00:00\t1\n"]), rest=st.binary()
)
def test_it_never_crashes_on_bytes(start, rest):
    assert accounts_for_itself(load(start + rest, dry_run=True, create_missing=True))
