from datetime import date, datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import OperationalError

from attendance.clocks import uploads, views
from attendance.clocks.approval import approve_clock
from attendance.models import Punch
from attendance.punches import storing
from tests.attendance.clocks.conftest import punches, records
from tests.attendance.helpers import day
from tests.support.attendance import OPERATOR, amend
from tests.support.clients.terminal import Terminal, line
from tests.support.people import hire

ID_CARD = "11010519491231002X"
IN, OUT = line(7, "2026-12-14 09:12:30"), line(7, "2026-12-14 18:05:00")


def everything_stored():
    call_command("dumpdata", stdout=(dump := StringIO()))
    return dump.getvalue()


def test_it_counts_a_clocks_punches_in_the_day(terminal, people):
    assert terminal.upload(IN, OUT).text == "OK:2"
    assert day(people.zhang, "2026-12-14")["lateMinutes"] == 12
    assert set(Punch.objects.values_list("source", flat=True)) == {"clock"}


def test_it_adds_nothing_for_a_resend(terminal):
    batch = [IN, IN, line(99, "2026-12-14 09:00:00"), "7\tsoon", OUT]
    assert [terminal.upload(*batch).text for _ in range(2)] == ["OK:5", "OK:5"]
    assert records() == [("7", "counted"), ("99", "unknown"), ("7 soon", "damaged"), ("7", "counted")]
    approve_clock(OPERATOR, "SECOND")
    Terminal(serial="SECOND").upload(IN)
    assert punches() == ["E10086 12-14 09:12:30", "E10086 12-14 18:05:00"]


def test_it_does_not_give_a_replayed_history_to_the_numbers_next_holder(terminal, people):
    terminal.upload(IN)
    amend(people.zhang, clock_id="")
    amend(people.li, clock_id="7")
    terminal.upload(IN, OUT)
    assert punches() == ["E10086 12-14 09:12:30", "E10087 12-14 18:05:00"]


def test_it_does_not_bring_back_a_punch_that_hr_deleted(terminal):
    terminal.upload(IN)
    storing.delete_punch(OPERATOR, Punch.objects.get())
    approve_clock(OPERATOR, "SECOND")
    assert [each.upload(IN).text for each in (terminal, Terminal(serial="SECOND"))] == ["OK:1"] * 2
    assert punches() == []


def test_it_finds_people_as_an_import_does(terminal, people):
    for code, number in (("0042", ""), ("8", "0031"), ("31", "900"), ("05", ""), ("005", "")):
        hire(code, code, clock_id=number)
    numbers = ["007", "e10087", "42", "31", "031", "5", "张三"]
    terminal.upload(*(line(number, f"2026-12-14 09:0{index}:00") for index, number in enumerate(numbers)))
    assert [each.split()[0] for each in punches()] == ["E10086", "E10087", "0042", "31", "8"]
    assert [status for _number, status in records()[5:]] == ["ambiguous", "damaged"]


def test_it_counts_a_punch_from_a_clock_that_is_a_little_fast(terminal, people):
    terminal.upload(line(7, "2026-12-15 10:03:00"), line(7, "2026-12-15 10:06:00"), line(7, "2131-01-01 00:00:00"))
    assert records() == [("7", "counted"), ("7", "future"), ("7", "future")]
    assert day(people.zhang, "2026-12-15")["lateMinutes"] == 63


def test_it_acknowledges_nothing_that_was_not_stored(terminal, monkeypatch):
    def fail(*arguments):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(uploads, "check_time", fail)
        answer = terminal.upload(IN, OUT)
    assert (answer.status_code, "OK" in answer.text, punches(), records()) == (503, False, [], [])
    assert (terminal.upload(IN, OUT).text, len(punches())) == ("OK:2", 2)


def test_it_takes_a_whole_history_in_one_upload(terminal):
    start = datetime(2026, 1, 1)
    assert terminal.upload(*(line(7, start + timedelta(hours=hour)) for hour in range(1201))).text == "OK:1201"
    assert Punch.objects.count() == 1201


def test_it_refuses_a_body_past_the_limit(terminal, monkeypatch):
    monkeypatch.setattr(views, "MOST_BYTES", len(IN) + 1)
    assert [terminal.upload(*batch).status_code for batch in ([IN, OUT], [IN])] == [413, 200]


def test_it_stores_no_biometrics_and_no_id_card_numbers(terminal):
    assert terminal.shake_hands()["TransFlag"] == "TransData AttLog"
    secret = "U0VDUkVUVEVNUExBVEU="
    user = f"USER PIN=7\tName=张三\tPasswd={secret}\nFP PIN=7\tFID=6\tTMP={secret}\n".encode("gb2312")
    answers = [terminal.post("cdata", user, table=table) for table in ("OPERLOG", "BIODATA", "ATTPHOTO", "options")]
    answers += [terminal.post("fdata", user, table="ATTPHOTO"), terminal.post("cdata", user, OpStamp=1)]
    assert [each.text for each in answers] == ["OK:2", "OK:2", "OK", "OK", "OK", "OK:2"]
    lines = [f"{IN}\t{ID_CARD}\t1", f"99\t2026-12-14 09:00:00\t0\t{ID_CARD}", f"7 bad {ID_CARD}"]
    terminal.upload(*lines, line(ID_CARD, "2026-12-14 09:00:00"), f"FP PIN=7\tFID=6\tTMP={secret}")
    assert [status for _number, status in records()] == ["counted", "unknown", "damaged", "damaged", "damaged"]
    assert [text for text in (secret, ID_CARD[:12]) if text in everything_stored()] == []


def test_it_does_not_acknowledge_punches_that_it_cannot_read(terminal):
    answers = [terminal.post("cdata", "time=2026-12-14 09:00:00\tpin=7", **query) for query in ({"table": "rtlog"}, {})]
    assert [each.status_code for each in (*answers, terminal.post("registry", ""))] == [400, 400, 404]


@pytest.mark.parametrize(
    ("route", "query"), [("cdata.aspx", {"table": "ATTLOG"}), ("cdata/", {"table": "attlog"}), ("cdata", {"Stamp": 5})]
)
def test_it_takes_other_spellings_of_an_upload(terminal, route, query):
    assert terminal.post(route, IN, **query).text == "OK:1"
    assert len(punches()) == 1


def test_it_counts_a_leavers_last_night_shift(terminal, people):
    amend(people.zhang, end_date=date(2026, 12, 10))
    terminal.upload(line(7, "2026-12-11 06:00:00"), line(7, "2026-12-12 09:00:00"))
    assert records() == [("7", "counted"), ("7", "notEmployed")]
