from datetime import date, time

import pytest

from officeportal.core import notation
from officeportal.core.errors import PortalError


@pytest.mark.parametrize("text", ["2025-03", "2025-3", "2025/3", "2025年3月", "２０２５－０３", "202503", " 2025.03 "])
def test_it_reads_a_month(text):
    assert notation.parse_month(text) == date(2025, 3, 1)


@pytest.mark.parametrize("text", ["2025-03-07", "2025/3/7", "2025年3月7号", "20250307", "2025-03-06T20:00:00Z"])
def test_it_reads_a_date(text):
    assert notation.parse_date(text) == date(2025, 3, 7)


@pytest.mark.parametrize(
    ("text", "clock"),
    [
        ("9:00", time(9)),
        ("０９：３０", time(9, 30)),
        ("下午3点", time(15)),
        ("12:05 AM", time(0, 5)),
        ("3pm", time(15)),
    ],
)
def test_it_reads_a_time(text, clock):
    assert notation.parse_time(text) == clock


@pytest.mark.parametrize(
    ("text", "local"),
    [
        ("2025-3-7 9:05", "2025-03-07 09:05"),
        ("2025-03-07T01:05:00Z", "2025-03-07 09:05"),
        ("2025-03-07T10:05:00.250+09:00", "2025-03-07 09:05"),
        ("2025年3月7日9点05分", "2025-03-07 09:05"),
        ("2025-03-07 24:00", "2025-03-08 00:00"),
    ],
)
def test_it_reads_a_moment_in_the_companys_zone(text, local):
    assert notation.format_moment(notation.parse_moment(text)) == local


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (notation.parse_date, "2025-02-30", "does not exist"),
        (notation.parse_date, "03/07/2025", "YYYY-MM-DD"),
        (notation.parse_date, "9999-12-31", "outside the years"),
        (notation.parse_month, "2025-13", "does not exist"),
        (notation.parse_time, "25:00", "not a time"),
        (notation.parse_moment, "2025-03-07 09:00+99", "offset"),
    ],
)
def test_it_names_what_is_wrong(parse, text, cause):
    with pytest.raises(PortalError, match=cause):
        parse(text)
