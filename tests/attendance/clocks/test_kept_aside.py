from datetime import date

import pytest
from django.core.management import call_command

from attendance.clocks import review
from attendance.clocks.watch import watch_clocks
from attendance.models import ClockRecord, ClosedMonth, Punch
from officeportal.company.models import Employee
from tests.attendance.clocks.conftest import punches, records
from tests.attendance.helpers import act, close, refused
from tests.pages.reading import Reader
from tests.support.attendance import amend, punch
from tests.support.clients.terminal import line
from tests.support.people import call, hire

STRANGER = line(55, "2026-12-14 08:55:00")


def by_tool(people, folder):
    call(people.hr, "saveEmployee", employeeId="E10087", clockId="0055")
    return "E10087"


def by_hiring(people, folder):
    return hire("55", "新人").employee.code


def by_roster(people, folder):
    (folder / "roster.csv").write_text("employeeId,name,clockId\nN1,新人,55\n")
    call_command("import_file", folder / "roster.csv")
    return "N1"


def unseen_by_the_roster(people, folder):
    Employee.objects.filter(code="E10087").update(clock_id="55")
    watch_clocks.function()
    return "E10087"


@pytest.mark.parametrize("give_number", [by_tool, by_hiring, by_roster, unseen_by_the_roster])
def test_it_counts_a_numbers_punches_once_someone_has_it(terminal, people, tmp_path, give_number):
    terminal.upload(STRANGER, line(56, "2026-12-14 08:56:00"))
    hr = Reader(people.hr)
    assert "Nobody has this number × 2" in hr.get("/admin/").text
    assert hr.get("/admin/attendance/clockrecord/").texts("p.warning a")[:2] == ["55 × 1", "56 × 1"]

    code = give_number(people, tmp_path)

    assert punches() == [f"{code} 12-14 08:55:00"]
    assert records() == [("55", "counted"), ("56", "unknown")]


def test_it_counts_nothing_for_a_roster_that_is_only_previewed(terminal, tmp_path):
    terminal.upload(STRANGER)
    (tmp_path / "roster.csv").write_text("employeeId,name,clockId\nN1,新人,55\n")
    call_command("import_file", tmp_path / "roster.csv", "--dry-run")
    assert (punches(), records()) == ([], [("55", "unknown")])


def test_it_gives_a_newcomer_only_their_own_punches_of_a_leavers_number(terminal, people):
    amend(people.zhang, end_date=date(2026, 10, 31))
    terminal.upload(*(line(7, f"2026-{day} 08:55:00") for day in ("10-30", "11-15", "12-14")))
    amend(people.zhang, clock_id="")
    newcomer = hire("N1", "新人", clock_id="7", hire_date=date(2026, 12, 1))
    assert punches() == ["E10086 10-30 08:55:00", "N1 12-14 08:55:00"]
    amend(newcomer, hire_date=date(2026, 11, 10))
    assert punches()[1] == "N1 11-15 08:55:00"


def test_it_keeps_a_closed_months_punches_until_it_is_reopened(terminal, people, hr):
    punch(people.zhang, "2026-11-02 08:55")
    close("2026-11")
    terminal.upload(*(line(number, f"2026-11-{day} 08:55:00") for number, day in ((7, "02"), (7, "03"), (55, "03"))))
    amend(people.zhang, clock_id="55")
    amend(people.li, clock_id="7")
    assert records() == [("7", "counted"), ("7", "closed"), ("55", "closed")]
    assert len(punches()) == 1

    answer = act(hr, "reopen", ClosedMonth.objects.get())

    assert answer.endswith("now count: 2.")
    assert punches() == ["E10086 11-02 08:55:00", "E10086 11-03 08:55:00"]
    assert {status for _number, status in records()} == {"counted"}


def test_it_warns_only_hr_before_closing_a_month(terminal, people, now):
    now("2026-11-28 10:00")
    terminal.upload(line(55, "2026-11-27 08:55:00"), line(56, "2026-10-27 08:55:00"))
    now("2026-12-15 10:00")
    expected = ["Nobody has this number × 1", "silent since 2026-11-28 10:00"]
    for path in ("/attendance/month-end/", "/attendance/close/"):
        assert [text for text in expected if text not in Reader(people.hr).get(path, month="2026-11").text] == []
    assert call(people.zhang, "checkAttendance", month="2026-11")["warnings"] == []
    assert len(close("2026-11")["warnings"]) == 2


def test_it_leaves_a_future_punch_to_hr(terminal, hr, now):
    early = [line(7, "2026-12-15 18:00:00"), line(7, "2026-12-15 19:00:00"), "bad"]
    terminal.upload(*early)
    act(hr, "count", *ClockRecord.objects.all())
    now("2026-12-16 10:00")
    terminal.upload(*early)
    watch_clocks.function()
    assert punches() == []

    first, *others = ClockRecord.objects.order_by("pk")
    act(hr, "count", first)
    act(hr, "dismiss", first, *others)
    terminal.upload(*early)
    assert punches() == ["E10086 12-15 18:00:00"]
    assert [status for _number, status in records()] == ["counted", "dismissed", "dismissed"]


def test_it_moves_punches_that_went_to_the_wrong_person_and_back(terminal, people, hr):
    def holders_after_moving(giver, taker):
        amend(giver, clock_id="")
        amend(taker, clock_id="7")
        act(hr, "move", *ClockRecord.objects.all())
        return [each.split()[0] for each in punches()]

    terminal.upload(*(line(7, f"2026-12-{day} 08:55:00") for day in (10, 11, 14)))
    punch(people.li, "2026-12-11 08:55")
    Punch.objects.order_by("time").first().delete()
    assert holders_after_moving(people.zhang, people.li) == ["E10087"] * 3
    assert holders_after_moving(people.li, people.zhang) == ["E10086"] * 3


def test_it_moves_nothing_in_a_closed_month(terminal, people):
    terminal.upload(line(7, "2026-12-14 08:55:00"), line(7, "2026-11-03 08:55:00"))
    close("2026-11")
    amend(people.zhang, clock_id="")
    amend(people.li, clock_id="7")
    with refused("2026-11"):
        review.move_records(people.hr, ClockRecord.objects.all())
    assert {each.split()[0] for each in punches()} == {"E10086"}


@pytest.mark.parametrize("service", [review.count_records, review.dismiss_records, review.move_records])
def test_it_leaves_records_to_hr(people, service):
    with refused("HR"):
        service(people.manager, ClockRecord.objects.all())


def test_it_shows_a_damaged_line_as_text_and_finds_records(terminal, people):
    terminal.upload("<img src=x>", line(7, "2026-12-14 08:55:00"), line(77, "2026-12-14 08:55:00"))

    def listed(**query):
        return Reader(people.hr).get("/admin/attendance/clockrecord/", **query).texts("#result_list .field-number")

    assert listed(state="aside") == ["77", "<img src=x>"]
    assert listed(q="7") == listed(q="张三") == listed(state="counted") == ["7"]
    assert Reader(people.hr).get("/admin/attendance/clock/").texts(".field-aside") == ["2"]
