from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attendance.models import RotaEntry, Shift
from attendance.scheduling import editing, rota, shifts
from mcp_endpoint.registry import all_tools
from officeportal.notifications.models import Notification
from tests.attendance.helpers import adjust, ask, balance, close, day, refused
from tests.support.attendance import OPERATOR, amend, group, join, plan, record, rota_rows, work
from tests.support.people import call, hire

MONDAY, TUESDAY, SATURDAY = "2026-12-21", "2026-12-22", "2026-12-26"
ZHANG, LI = "E10086", "E10087"


@pytest.fixture(autouse=True)
def night(db):
    return shifts.ensure_shift(OPERATOR, "22:00-10:00", name="Night")


def set_rota(user, who=ZHANG, start=MONDAY, end=None, **more):
    return call(user, "setRota", employeeIds=who, startDate=start, endDate=end, **more)


def changes(result):
    return [(each["employeeId"], each["date"], each["shift"]) for each in result["items"]]


def test_it_sets_days_once_with_their_author(people):
    result = set_rota(people.manager, [ZHANG, "李四"], "2026-12-25", SATURDAY, shift="night", limit=3)
    assert changes(result) == [(ZHANG, "2026-12-25", "Night"), (ZHANG, SATURDAY, "Night"), (LI, "2026-12-25", "Night")]
    assert (result["total"], result["items"][1]["previousShift"]) == (4, "rest")
    assert day(people.li, SATURDAY)["shift"] == "Night"
    assert set_rota(people.manager, [ZHANG, LI], "2026-12-25", SATURDAY, shift="22:00-10:00")["total"] == 0
    assert list(RotaEntry.history.values_list("history_user", "history_type")) == [(people.manager.pk, "+")] * 4
    assert Notification.objects.count() == 2


def test_it_takes_rest_free_hours_and_clearing(people):
    assert changes(set_rota(people.hr, shift="休")) == [(ZHANG, MONDAY, "rest")]
    assert changes(set_rota(people.hr, shift="free")) == [(ZHANG, MONDAY, "free")]
    assert set_rota(people.hr, shift="clear")["items"][0]["previousShift"] == "free"
    assert not RotaEntry.objects.exists()
    assert [each.history_type for each in RotaEntry.history.order_by("history_id")] == ["+", "~", "-"]
    assert len({each.id for each in RotaEntry.history.all()}) == 1


def test_a_day_set_to_what_its_pattern_gives_holds_when_that_changes(people):
    assert set_rota(people.hr, start=SATURDAY, shift="rest")["total"] == 0
    assert not Notification.objects.exists()
    join(people.zhang, group("Always", "Night"))
    assert day(people.zhang, SATURDAY)["status"] == "rest"


@pytest.mark.parametrize("shift", ["rest", "clear"])
def test_a_later_export_leaves_what_was_set_or_cleared(people, shift):
    rows = rota_rows(people.zhang, {SATURDAY: "Night"})
    rota.store_rota(OPERATOR, rows, exported=True)
    set_rota(people.manager, start=SATURDAY, shift=shift)
    first = RotaEntry.history.earliest("history_id")
    assert (first.shift.name, first.history_user) == ("Night", None)
    assert not RotaEntry.objects.filter(is_exported=True).exists()
    assert rota.store_rota(OPERATOR, rows, exported=True) == ["unchanged"]
    assert day(people.zhang, SATURDAY)["status"] == "rest"


def test_it_is_for_hr_and_for_managers_over_their_own(people):
    listed = all_tools()["setRota"].listed_to
    assert [listed(user) for user in (people.admin, people.hr, people.manager, people.zhang)] == [True] * 3 + [False]
    for user, who in ((people.zhang, ZHANG), (people.manager, "E10002"), (people.manager, [ZHANG, "E20001"])):
        with refused("permission"):
            set_rota(user, who, shift="rest")
    with refused("permission"):
        set_rota(people.manager, None, department="销售部", shift="rest")
    assert not RotaEntry.objects.exists()
    hire("E3", "Two down", "销售部", people.zhang)
    assert set_rota(people.manager, "E3", shift="rest")["total"] == 1


def test_a_department_is_ones_own_people_on_the_days_that_they_are_employed(people):
    amend(people.li, end_date=date(2026, 12, 21))
    hire("E3", "Another's", "研发部")
    result = set_rota(people.manager, None, end=TUESDAY, department="研发部", shift="rest")
    assert changes(result) == [(ZHANG, MONDAY, "rest"), (ZHANG, TUESDAY, "rest"), (LI, MONDAY, "rest")]
    assert result["warnings"] == ["Those in “研发部” who are not below you were left out."]


def test_a_department_follows_a_transfer_to_the_day(people):
    call(people.hr, "saveEmployee", employeeId=ZHANG, department="销售部", effectiveDate=TUESDAY)
    result = set_rota(people.manager, None, end=TUESDAY, department="研发部", shift="rest")
    assert changes(result) == [(ZHANG, MONDAY, "rest"), (LI, MONDAY, "rest"), (LI, TUESDAY, "rest")]


def test_only_hr_adds_a_shift_by_its_hours(people):
    with refused("only HR may add"):
        set_rota(people.manager, shift="07:00-15:00")
    assert set_rota(people.hr, shift="7:00-15:00")["items"][0]["hours"] == "07:00-15:00"
    assert set_rota(people.manager, LI, shift="07:00-15:00")["total"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"shift": "Dawn"}, "“Dawn” was not found"),
        ({"shift": "23:00-11:00"}, "2026-12-21 and 2026-12-22 would overlap"),
        ({"shift": "rest", "start": "2026-11-30", "end": MONDAY}, "2026-11 is closed"),
        ({"shift": "rest", "who": [ZHANG, LI], "end": "2027-01-01"}, "李四 .* not employed on 2027-01-01"),
        ({"shift": "rest", "who": [ZHANG, "nobody"]}, "“nobody” was not found"),
        ({"shift": "rest", "end": "2026-12-20"}, "before the start date"),
        ({"shift": "rest", "end": "2030-01-01"}, "at most 731 days"),
        ({"shift": "rest", "who": None}, "either employeeIds or a department"),
        ({"shift": "rest", "department": "研发部"}, "either employeeIds or a department"),
        ({"shift": "rest", "swap": True}, "either a shift or swap"),
        ({"shift": " "}, "either a shift or swap"),
        ({"swap": True, "who": [ZHANG, "张三"]}, "two different people"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(people, arguments, cause):
    amend(people.li, end_date=date(2026, 12, 31))
    close()
    known = Shift.objects.count()
    with refused(cause):
        set_rota(people.hr, **arguments)
    assert (RotaEntry.history.count(), Notification.objects.count(), Shift.objects.count()) == (0, 0, known)


def test_it_states_its_limit(people, monkeypatch):
    monkeypatch.setattr(editing, "MOST_DAYS", 3)
    for whom in ({"who": [ZHANG, LI]}, {"who": None, "department": "研发部"}):
        with refused("at most 3 days"):
            set_rota(people.hr, end=TUESDAY, shift="rest", **whom)


def test_it_judges_overlaps_with_the_whole_change_in_place(people):
    assert set_rota(people.hr, end="2026-12-25", shift="Night")["total"] == 5
    with refused("overlap"):
        set_rota(people.hr, start=TUESDAY, shift="clear")
    assert set_rota(people.hr, end="2026-12-25", shift="clear")["total"] == 5


def test_a_swap_exchanges_whatever_gave_the_days_and_a_second_one_restores_them(people):
    work(people.zhang, "07:00-15:00")
    join(people.li, group("Late", "12:00-20:00"))
    plan(people.li, {"2026-12-27": "rest"})
    swap = {"who": [ZHANG, LI], "start": "2026-12-25", "end": "2026-12-27", "swap": True}
    assert changes(set_rota(people.manager, **swap)) == [
        (ZHANG, "2026-12-25", "12:00-20:00"),
        (ZHANG, SATURDAY, "12:00-20:00"),
        (LI, "2026-12-25", "07:00-15:00"),
        (LI, SATURDAY, "rest"),
    ]
    assert set_rota(people.manager, **swap)["total"] == 4
    assert [str(each.date) for each in RotaEntry.objects.all()] == ["2026-12-27"]


def test_an_unscheduled_day_is_swapped_as_such_or_else_as_rest(people):
    by_rota = group("By rota")
    for user in (people.zhang, people.li):
        join(user, by_rota)
    plan(people.zhang, {MONDAY: "Night"})
    assert changes(set_rota(people.hr, [ZHANG, LI], swap=True)) == [
        (ZHANG, MONDAY, "unscheduled"),
        (LI, MONDAY, "Night"),
    ]
    assert changes(set_rota(people.hr, [ZHANG, "E20001"], swap=True))[1] == ("E20001", MONDAY, "rest")


def test_it_warns_of_requests_that_come_to_another_amount(people):
    adjust(people.zhang, 1 - balance(people.zhang)["entitled"])
    ask(people.zhang, "annual", "2026-12-25", SATURDAY)
    record(people.li, "overtime", f"{SATURDAY} 09:00", f"{SATURDAY} 12:00")
    record(people.wang, "sick", "2026-12-25")
    leave, overtime = set_rota(people.hr, [ZHANG, LI, "E20001"], SATURDAY, shift="08:00-16:00")["warnings"]
    assert leave.endswith("(Pending) now comes to 2 days instead of 1 day, beyond the balance.")
    assert overtime.endswith("(Approved) now comes to 0 h instead of 3 h.")


def test_its_queries_do_not_grow_with_the_people_but_for_their_notices(people):
    def queries(codes):
        for code in codes:
            user = hire(code, code, "车间", people.manager)
            plan(user, {"2026-12-01": "free"})
            record(user, "annual", "2026-12-02")
        with CaptureQueriesContext(connection) as made:
            set_rota(people.manager, codes, "2026-12-01", "2026-12-03", shift="rest")
        return len(made)

    assert queries(["A1"]) == queries(["B1", "B2", "B3"])
