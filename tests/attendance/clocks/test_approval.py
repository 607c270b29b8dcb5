import pytest
from django.core.management import CommandError, call_command

from attendance.clocks import approval, contact
from attendance.models import Clock, ClockRecord
from tests.attendance.clocks.conftest import punches
from tests.attendance.helpers import act, add, change, delete, refused
from tests.pages.reading import Reader
from tests.support.attendance import OPERATOR
from tests.support.clients.terminal import Terminal, line

pytestmark = pytest.mark.django_db(transaction=True)


def test_it_stores_nothing_from_a_clock_until_it_is_approved(people, hr):
    terminal = Terminal()
    terminal.shake_hands()
    assert not terminal.punch("E10086", "2026-12-14 08:55:00")
    answers = [terminal.post("cdata", "x", table=table) for table in ("ATTLOG", "OPERLOG", "options")]
    assert [(each.status_code, each.text) for each in answers] == [(403, "Not approved")] * 3
    assert (punches(), ClockRecord.objects.count()) == ([], 0)
    assert f"wait for approval: {terminal.serial}" in Reader(people.hr).get("/admin/").text

    act(hr, "approve", Clock.objects.get())
    assert terminal.flush()
    assert punches() == ["E10086 12-14 08:55:00"]
    assert "wait for approval" not in Reader(people.hr).get("/admin/").text

    change(hr, Clock.objects.get(), is_approved="")
    assert not terminal.punch("E10086", "2026-12-14 18:05:00")


def test_it_takes_calls_only_from_the_clocks_network(people, now):
    call_command("add_clock", "cqz7232260001", "--name", "大门", "--network", "10.0.8.1/24，10.0.9.9")
    outside, inside = Terminal(address="10.0.9.8"), Terminal(address="10.0.8.77")
    assert [outside.get(route).status_code for route in ("cdata", "getrequest", "ping")] == [403] * 3
    assert not outside.punch("E10087", "2026-12-14 08:55:00")
    assert Clock.objects.get().heard_at is None
    assert "calls from 10.0.9.8, outside its network" in Reader(people.hr).get("/admin/").text
    now("2026-12-15 10:01")
    assert inside.punch("E10086", "2026-12-14 08:55:00")
    assert punches() == ["E10086 12-14 08:55:00"]
    assert "outside its network" not in Reader(people.hr).get("/admin/").text


def test_it_changes_only_what_the_command_is_given():
    def after(*arguments):
        call_command("add_clock", "A1", *arguments)
        return list(Clock.objects.values_list("name", "network", "is_approved"))

    assert after("--network", "10.0.0.0/8") == [("", "10.0.0.0/8", True)]
    assert after("--name", "大门") == [("大门", "10.0.0.0/8", True)]
    assert after("--network", "") == [("大门", "", True)]


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["A 1"], "no spaces|空格"), (["A1", "--network", "10.0.0/33"], "10.0.0/33"), ([""], ".")]
)
def test_it_refuses_a_wrong_serial_number_or_network(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("add_clock", *arguments)
    assert not Clock.objects.exists()


def test_it_lists_a_serial_number_once_in_any_letter_case(hr):
    add(hr, Clock, serial="ab1", is_approved="on")
    add(hr, Clock, serial="Ab1", is_approved="on")
    assert list(Clock.objects.values_list("serial", flat=True)) == ["AB1"]


def test_it_keeps_the_list_of_strangers_short(now, monkeypatch):
    def listed_after(*serials):
        for serial in serials:
            assert Terminal(serial=serial).upload(line(7, "2026-12-14 08:55:00")).status_code == 403
        return sorted(Clock.objects.values_list("serial", flat=True))

    monkeypatch.setattr(contact, "MOST_STRANGERS", 3)
    approval.save_clock(OPERATOR, Clock(serial="RETIRED"))
    assert listed_after("RETIRED", "A", "B", "C", "D", "E") == ["A", "B", "C", "RETIRED"]
    now("2026-12-15 10:05")
    assert listed_after("B", "D", "E", "F") == ["B", "D", "E", "RETIRED"]


@pytest.mark.parametrize("serial", ["", "a b", "<b>", "A" * 65, "A\0", "考勤机", "ß", "A\nTimeZone=0"])
def test_it_lists_no_clock_with_an_impossible_serial_number(serial):
    assert Terminal(serial=serial).get("cdata").status_code == 400
    assert not Clock.objects.exists()


def test_it_keeps_what_a_clock_said_while_its_form_was_open(terminal):
    as_drawn = Clock.objects.get()
    terminal.shake_hands()
    as_drawn.name = "后门"
    approval.save_clock(OPERATOR, as_drawn)
    assert list(Clock.objects.values_list("name", "address")) == [("后门", "127.0.0.1")]


def test_it_deletes_only_a_clock_that_has_sent_nothing(terminal, hr):
    Terminal(serial="STRAY").shake_hands()
    terminal.punch(7, "2026-12-14 08:55:00")
    for clock in Clock.objects.all():
        delete(hr, clock)
    assert list(Clock.objects.values_list("serial", flat=True)) == [terminal.serial]


def test_it_leaves_clocks_to_hr(people, terminal):
    with refused("HR"):
        approval.approve_clock(people.manager, "MINE")
    manager = Reader(people.manager)
    pages = ["clock/", "clock/task/", "clockrecord/"]
    assert [manager.get(f"/admin/attendance/{page}").status for page in pages] == [403] * 3
