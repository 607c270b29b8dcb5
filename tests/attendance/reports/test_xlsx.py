from datetime import date, datetime
from fractions import Fraction
from io import BytesIO
from zoneinfo import ZoneInfo

from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import load_workbook
from python_calamine import load_workbook as load_with_calamine

from attendance.reports.xlsx import Worksheet, write_tables


def written(*rows):
    write_tables([Worksheet("一", [("A", 9)], []), Worksheet("二", [("A", 9)] * len(rows[0]), rows)], file := BytesIO())
    file.seek(0)
    return file


@given(st.text(min_size=1))
@example("=1+1")
@example(" <a>&{0}\r\n\x01 _x0041_ ")
def test_it_keeps_any_text_as_it_is(text):
    assert load_with_calamine(written([text])).get_sheet_by_name("二").to_python() == [["A"], [text]]


def test_it_writes_numbers_and_dates_with_their_formats_and_its_size():
    moment = datetime(2026, 3, 2, 9, 1)
    row = [3, Fraction(3, 8), None, moment.date(), moment.replace(tzinfo=ZoneInfo("Asia/Shanghai"))]

    sheet = load_workbook(written(row, row))["二"]

    assert [(cell.value, cell.number_format) for cell in sheet[3]] == [
        *((value, "General") for value in (3, 0.38, None)),
        (datetime.combine(date(2026, 3, 2), datetime.min.time()), "yyyy-mm-dd"),
        (moment, "yyyy-mm-dd hh:mm"),
    ]
    assert (
        sheet.auto_filter.ref == load_workbook(written(row, row), read_only=True)["二"].calculate_dimension() == "A1:E3"
    )
