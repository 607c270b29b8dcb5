import json
from datetime import date
from io import BytesIO

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attendance.models import RotaEntry
from attendance.scheduling import rota, shifts
from officeportal.imports.importing import import_file
from officeportal.notifications.models import Notification
from tests.attendance.helpers import close
from tests.pages.reading import Reader
from tests.support.attendance import OPERATOR, amend, group, join, plan, record, rota_rows
from tests.support.people import hire

MONDAY = "2026-12-21"


@pytest.fixture(autouse=True)
def early(db):
    return shifts.ensure_shift(OPERATOR, "07:00-15:00", name="Early")


def data(user, **query):
    return json.loads(Reader(user).get("/rota/", **query).select_one("#rota-data").string)


def codes(user, **query):
    return [person["code"] for person in data(user, **query)["people"]]


def days(grid, code="E10086"):
    """Each date's plan, and what else its cell holds."""
    [cells] = [person["cells"] for person in grid["people"] if person["code"] == code]
    return {
        day["date"]: cell and [grid["plans"][cell[cell[1] is not None]]["title"], *cell[2:]]
        for day, cell in zip(grid["days"], cells, strict=True)
    }


def save(user, *cells):
    response = Reader(user).client.post("/rota/save/", cells, "application/json")
    return response.status_code, response.json()


def workbook(user, language="en", **query):
    content = Reader(user, language).client.get("/rota/rota.xlsx", query).content
    return content, list(openpyxl.load_workbook(BytesIO(content)).active.values)


def test_each_sees_only_whom_they_may(people):
    assert len(codes(people.hr)) == len(codes(people.admin)) == 5
    editable = {person["code"]: person["editable"] for person in data(people.manager)["people"]}
    assert editable == {"E10002": False, "E10086": True, "E10087": True}
    assert [row[0] for row in workbook(people.manager)[1][1:]] == list(editable)
    assert Reader(people.manager).get("/rota/", department="销售部").status == 403
    assert Reader(people.zhang).get("/rota/rota.xlsx").status == 403
    assert Reader(None).get("/rota/").select("input[type=password]")


def test_staff_see_their_own_coming_shifts_alone(people):
    plan(people.zhang, {"2026-12-14": "free", "2026-12-16": "Early"})
    plan(people.li, {"2026-12-15": "10:00-11:00"})
    record(people.zhang, "sick", "2026-12-17", status="pending")
    page = Reader(people.zhang).get("/rota/", employee="E10087", date="2026-12-01")
    lines = page.texts(".own-shifts li")
    assert (len(lines), lines[1]) == (35, "Wed 16 Dec Early 07:00-15:00")
    assert "Pending" in lines[2]
    assert not any(text in str(page) for text in ("李四", "10:00-11:00", "Free hours", "rota-data"))
    assert Reader(people.manager).get("/rota/", view="mine").select(".own-shifts")


def test_it_shows_leave_employment_and_where_a_day_came_from(people):
    amend(people.zhang, end_date=date(2026, 12, 29))
    join(people.zhang, group("By rota"), "2026-12-28")
    rota.store_rota(OPERATOR, rota_rows(people.zhang, {"2026-12-01": "Early"}), exported=True)
    record(people.zhang, "sick", "2026-12-18", "2026-12-19", status="pending")
    shown = days(data(people.hr))
    assert shown["2026-12-01"][:2] == ["Early 07:00-15:00", True]
    assert (shown["2026-12-19"][0], shown["2026-12-19"][3], shown["2026-12-20"]) == ("Rest day", True, ["Rest day"])
    assert (shown["2026-12-29"], shown["2026-12-30"]) == (["Unscheduled"], None)
    assert codes(people.hr, group="By rota") == ["E10086"]
    assert "E10086" not in codes(people.hr, month="2027-01")
    assert not Reader(people.hr).get("/rota/", group="By rota", month="2026-11").select("#rota")


def test_a_closed_month_shows_what_it_stored(people, early):
    join(people.zhang, team := group("Team", "Early"))
    record(people.zhang, "sick", "2026-11-10")
    close()
    early.name, early.hours = "Dawn", "05:00-13:00"
    shifts.save_shift(OPERATOR, early)
    type(team).objects.update(name="Renamed")
    grid = data(people.hr, month="2026-11", group="Team")
    assert days(grid)["2026-11-10"] == ["Early 07:00-15:00", False, "Sick leave: 1 day.", False]
    assert [person["editable"] for person in grid["people"]] == [False]
    assert workbook(people.hr, month="2026-11", group="Team")[1][1][3] == "Early"
    status, answer = save(people.hr, [people.zhang.employee.pk, "2026-11-10", "rest", "=shift:Dawn"])
    assert (status, "2026-11 is closed" in answer["message"]) == (409, True)


def test_a_save_is_one_act_and_can_be_sent_again(people):
    cells = [[people.zhang.employee.pk, day, "shift:Early", "=rest"] for day in ("2026-12-19", "2026-12-20")]
    status, answer = save(people.manager, *cells)
    assert (status, answer["message"]) == (200, "Saved: 2 days changed.")
    assert days(answer["data"])["2026-12-19"] == ["Early 07:00-15:00"]
    assert save(people.manager, *cells)[0] == 200
    assert (RotaEntry.history.count(), Notification.objects.count()) == (2, 1)


@pytest.mark.parametrize("by_group", [False, True])
def test_a_save_does_not_overwrite_what_changed_meanwhile(people, by_group):
    if by_group:
        join(people.li, group("Free", "free"))
    else:
        plan(people.li, {"2026-12-19": "free"})
    cells = [[user.employee.pk, "2026-12-19", "shift:Early", "=rest"] for user in (people.zhang, people.li)]
    status, answer = save(people.manager, *cells)
    assert (status, answer["cell"]) == (409, {"employeeId": "E10087", "date": "2026-12-19"})
    assert not RotaEntry.history.exists()


def test_a_bad_save_is_refused(people):
    zhang = people.zhang.employee.pk
    good = [zhang, "2026-12-19", "free", "=rest"]
    status, answer = save(people.li, good)
    assert (status, "data" in answer) == (403, False)
    for cell, expected in (
        ([people.wang.employee.pk, *good[1:]], 403),
        ([2**62, *good[1:]], 404),
        ([2**64, *good[1:]], 400),
        ([zhang, "9999-12-31", "rest", ""], 400),
        ([zhang, MONDAY, "unscheduled", ""], 404),
        ([zhang, MONDAY, "shift:\0", ""], 400),
        ("text", 400),
    ):
        assert save(people.manager, good, cell)[0] == expected
    assert not RotaEntry.objects.exists()


def test_it_exports_the_month_in_either_language(people):
    amend(people.zhang, name="=1+1", hire_date=date(2026, 12, 2))
    join(people.zhang, group("By rota"))
    plan(people.zhang, {"2026-12-02": "Early", "2026-12-03": "rest", "2026-12-04": "free"})
    headings, row = workbook(people.hr, group="By rota")[1]
    assert (headings[:4], headings[33]) == (("Employee ID", "Name", "Department", "2026-12-01"), "2026-12-31")
    assert row[:8] == ("E10086", "=1+1", "研发部", None, "Early", "rest", "free", None)
    assert workbook(people.hr, "zh-hans")[1][0][:3] == ("工号", "姓名", "部门")


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_import_reads_the_export(people, language):
    amend(people.li, hire_date=date(2026, 12, 10))
    join(people.zhang, group("By rota"))
    plan(people.zhang, {MONDAY: "Early", "2026-12-22": "rest", "2026-12-23": "free"})
    content, rows = workbook(people.hr, language)
    RotaEntry.objects.all().delete()
    Notification.objects.all().delete()
    report = import_file(people.hr, "rota.xlsx", content, record=lambda report: None)
    assert (report.error or None, report.skipped) == (None, [])
    assert workbook(people.hr, language)[1] == rows
    assert [each.recipient for each in Notification.objects.all()] == [people.zhang]


def test_its_queries_do_not_grow_with_the_people(people):
    team, reader = group("Team", "Early|rest"), Reader(people.manager)

    def queries(*new):
        for code in new:
            join(user := hire(code, code, code, people.manager), team)
            plan(user, {MONDAY: "free"})
            record(user, "sick", "2026-12-22", "2026-12-23")
        reader.get("/rota/")
        with CaptureQueriesContext(connection) as made:
            reader.get("/rota/", group="Team")
            reader.client.get("/rota/rota.xlsx")
        return len(made)

    assert queries("A") == queries("B", "C", "D")
