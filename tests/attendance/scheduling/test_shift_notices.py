from datetime import date

import pytest

from attendance.models import RotaEntry, ShiftAssignment
from attendance.scheduling import rota
from attendance.scheduling.notices import telling_of_changes
from officeportal.core.database.rehearsal import rehearsal
from officeportal.notifications.models import Notification
from tests.support.attendance import OPERATOR, amend, group, join, plan, rota_rows, shift, work
from tests.support.people import call

EARLY = "07:00-15:00"


def told(user):
    """The dates that each of their notices names, the oldest first."""
    notices = Notification.objects.filter(recipient=user, kind="shiftChanged").order_by("pk")
    return [[line[:10] for line in each.text_in("en").splitlines()[1:]] for each in notices]


def test_it_names_the_coming_days_and_leads_to_them(people):
    call(people.hr, "setRota", department="研发部", startDate="2026-12-14", endDate="2026-12-16", shift=EARLY)
    assert told(people.zhang) == told(people.manager) == [["2026-12-15", "2026-12-16"]]
    [notice] = call(people.li, "listNotifications")["items"]
    assert notice["text"].splitlines()[1].endswith(f"→ {EARLY}")
    assert "/rota/?view=mine&date=2026-12-15" in notice["url"]
    assert told(people.wang) == []


def test_a_file_tells_of_what_it_really_changes(people):
    amend(people.zhang, end_date=date(2026, 12, 28))
    entries = {"2026-12-01": EARLY, "2026-12-19": "rest", "2026-12-21": EARLY, "2026-12-29": EARLY}
    rows = rota_rows(people.zhang, entries | {"2026-12-23": "23:00-11:00"})
    with rehearsal():
        rota.store_rota(OPERATOR, rows)
        assert told(people.zhang) == []
    for _time in range(2):
        rota.store_rota(OPERATOR, rows)
    assert told(people.zhang) == [["2026-12-21"]]


def test_the_admin_tells_both_people_of_an_entry_that_moves(people):
    entry = RotaEntry(employee=people.zhang.employee, date=date(2027, 6, 1), shift=shift(EARLY))
    rota.save_rota_entry(people.hr, entry)
    rota.save_rota_entry(people.hr, entry)
    entry.employee = people.li.employee
    rota.save_rota_entry(people.hr, entry)
    rota.delete_rota_entry(people.hr, entry)
    assert told(people.zhang) == told(people.li) == [["2027-06-01"]] * 2


def test_entries_deleted_together_tell_once(people):
    plan(people.zhang, {"2026-12-21": EARLY, "2026-12-22": EARLY})
    rota.delete_rota_entries(people.hr, list(RotaEntry.objects.all()))
    assert told(people.zhang) == [["2026-12-21", "2026-12-22"]] * 2


def test_a_usual_shift_tells_from_its_start_however_far_off(people):
    work(people.zhang, EARLY, "2027-07-01")
    rota.delete_assignment(people.hr, assignment := ShiftAssignment.objects.get())
    assignment.start_date = None
    rota.save_assignment(people.hr, assignment)
    assert [(days[0], len(days)) for days in told(people.zhang)] == [("2027-07-01", 8)] * 2 + [("2026-12-15", 8)]


@pytest.mark.parametrize(("start", "tell"), [(None, True), (date(2026, 12, 1), False)])
def test_setting_up_a_newcomer_tells_nobody(people, start, tell):
    assert rota.set_usual_shifts(OPERATOR, [(people.zhang.employee, shift(EARLY), start)], tell=tell) == ["created"]
    assert told(people.zhang) == []


def test_any_write_can_tell_those_whose_days_it_changes(people):
    six_days = group("Six days", "|".join(["09:00-18:00"] * 6 + ["rest"]))
    join(people.zhang, six_days)
    Notification.objects.all().delete()
    with telling_of_changes(people.hr, [people.zhang.employee, people.li.employee]):
        type(six_days).objects.update(pattern=six_days.pattern.replace("rest", "free"))
    assert (told(people.zhang)[0][:2], told(people.li)) == (["2026-12-20", "2026-12-27"], [])
