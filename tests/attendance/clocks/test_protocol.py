from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attendance.clocks import protocol

ID_CARD = "11010519491231002X"


def read(body):
    return [(number, time and f"{time:%m-%d %H:%M:%S}") for number, time in protocol.read_lines(body)]


@pytest.mark.parametrize(
    "body",
    [
        b"7\t2026-12-14 08:55:01",
        b"7\t2026-12-14 08:55:01\t0\t1\t0\n",
        b"7\t2026-12-14 08:55:01\t255\t15\t\t0\t0\t\t\t\t36.5\t\r\n\r\n",
        b"\n        7\t2026-12-14 08:55:01\t0\t1\n\0",
        b"7 2026-12-14 08:55:01 0 1\r",
        "7\t2026-12-14 08:55:01\t0\t1\t张三\n".encode("gb2312"),
    ],
)
def test_it_reads_a_punch_as_any_firmware_writes_it(body):
    assert read(body) == [("7", "12-14 08:55:01")]


@pytest.mark.parametrize(
    "body",
    [
        b"7\t2026-02-30 08:55:01\t0",
        b"7\t2026-12-14 08:5",
        b"7\t2026-12-14 08:55",
        b"7\t2026-12-14 08:55:0\t0",
        b"7\t2026-12-14 08:55:011\t0",
        b"7\t0001-01-01 00:00:00\t0",
        b"7\t1971--10--29 08:55:01",
        b"\t2026-12-14 08:55:01\t0",
        b"\xff7\t2026-12-14 08:55:01\t0",
    ],
)
def test_it_guesses_nothing_from_a_damaged_line(body):
    assert [time for _text, time in read(body)] == [None]


@pytest.mark.parametrize("start", ["7\tnever\t0\t1\t", "7 never 0 1 ", "x" * 55, "x" * 250, ""])
def test_it_keeps_no_part_of_an_id_card_number_from_a_damaged_line(start):
    [(text, _time)] = read(f"{start}{ID_CARD}".encode())
    assert ID_CARD[:4] not in text


@given(st.binary(max_size=300))
def test_it_gives_storable_text_for_any_bytes(body):
    for number, time in protocol.read_lines(body):
        assert len(number) <= 64
        assert number.isprintable()
        assert time is None or isinstance(time, datetime)


@pytest.mark.parametrize(
    ("zone", "told"), [("Asia/Shanghai", "8"), ("Asia/Kolkata", "330"), ("America/St_Johns", "-210"), ("UTC", "0")]
)
def test_it_gives_the_zone_in_hours_or_else_minutes(settings, zone, told):
    settings.TIME_ZONE = zone
    assert f"\nTimeZone={told}\n" in protocol.options("X")
