import pytest

from tests.imports.files import load, punches, reasons
from tests.support.people import hire

pytestmark = pytest.mark.django_db


def line(number, moment):
    return f"{number:>9}\t{moment}\t1\t0\t1\t0\r\n".encode("latin-1")


def test_it_matches_a_clock_number_before_an_id():
    hire("A1", "赵一", clock_id="71")
    hire("71", "钱二")
    hire("0072", "孙三")

    result = load(line(71, "2025-03-03 09:00:01") + line(72, "2025-03-03 09:00:02") + line(73, "2025-03-03 09:00:03"))

    assert (result["layout"], list(reasons(result))) == ("clockLog", [3])
    assert punches() == [("0072", "2025-03-03 09:00:02"), ("A1", "2025-03-03 09:00:01")]


def test_it_keeps_the_whole_lines_of_a_damaged_log():
    lines = [
        line("ZZZZZZZZZ", "2047-02-30 19:13:30"),
        line(7101, "2025-03-03 09:00:00"),
        line(7101, "2025-03-03 09:00:00"),
        line('\xff\x81"0', "2025-03-03 09:01:00"),
        line("d", "2000-01-01 00:42:40"),
        line(20, "2131-01-08 08:46:56"),
        line(7101, "1971--10--29 01:00:00"),
        b"     7101\t2025-03-03 10:1\r\n",
        b"     7101\t2025-03-0" + bytes(5000) + line(7102, "2025-03-04 09:00:00"),
        bytes(512) + line(7102, "2025-03-05 09:00:00")[7:],
        line(7102, "2025-03-06 09:00:00") + bytes(4096),
    ]

    result = load(b"".join(lines), create_missing=True)

    assert punches() == [("7101", "2025-03-03 09:00"), ("7102", "2025-03-04 09:00"), ("7102", "2025-03-06 09:00")]
    assert (result["created"], result["unchanged"]) == ({"employees": 2, "punches": 3}, 1)
    assert list(reasons(result)) == [1, 4, 5, 6, 7, 8, 9, 10]
