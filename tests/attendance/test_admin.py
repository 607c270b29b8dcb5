import pytest
from django.contrib import admin
from django.utils import timezone

from attendance.clocks import uploads
from attendance.clocks.approval import approve_clock
from attendance.clocks.protocol import Line
from attendance.models import (
    BalanceAdjustment,
    ClosedMonth,
    LeaveType,
    Policy,
    Punch,
    Request,
    RotaEntry,
    Shift,
    ShiftAssignment,
)
from tests.attendance.helpers import (
    MONDAY,
    TUESDAY,
    act,
    add,
    adjust,
    admin_url,
    ask,
    balance,
    change,
    close,
    day,
    delete,
    leave_type,
    said,
)
from tests.attendance.requests.flows import flow
from tests.pages.reading import Page
from tests.support.attendance import group, join, plan, punch, record, shift, work
from tests.support.people import call
from tests.support.sites import make_site

MODELS = [model for model in admin.site._registry if model._meta.app_label == "attendance"]


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_it_opens_every_page_to_hr_only(hr, people, language):
    work(people.zhang, "09:00-18:00")
    plan(people.zhang, {MONDAY: "rest"})
    punch(people.zhang, f"{MONDAY} 09:00")
    record(people.zhang, "annual", TUESDAY)
    adjust(people.zhang, 1)
    join(people.li, group("兼职", "free"))
    make_site()
    call(people.hr, "excuseAttendance", date=TUESDAY, everyone=True, reason="大雪")
    flow("leave", "manager", people.wang)
    close()
    uploads.receive(approve_clock(people.hr, "A1"), [Line("E10086", timezone.now())], timezone.now())
    urls = []
    for model in MODELS:
        pk, listing = model.objects.first().pk, admin_url(model, "changelist")
        urls += [listing, f"{listing}?q=张三", admin_url(model, "change", pk), admin_url(model, "history", pk)]
        if hasattr(admin.site.get_model_admin(model), "task_form"):
            urls.append(admin_url(model, "task"))
    assert len(MODELS) == 16
    assert {url: hr.get(url, headers={"Accept-Language": language}).status_code for url in urls} == dict.fromkeys(
        urls, 200
    )
    hr.force_login(people.manager)
    assert {hr.get(url).status_code for url in urls} | {hr.post(url).status_code for url in urls} <= {302, 403}


def test_it_counts_a_punch_entered_by_hr_and_keeps_its_history(hr, people):
    fields = {"employee": people.zhang.employee.pk, "time_0": MONDAY, "time_1": "09:07"}
    assert "added successfully" in add(hr, Punch, **fields)
    assert "already exists" in add(hr, Punch, **fields)
    assert "future" in add(hr, Punch, **fields | {"time_0": "2026-12-16"})
    assert day(people.zhang)["lateMinutes"] == 7
    change(hr, Punch.objects.get(), time_1="09:00")
    assert (day(people.zhang)["lateMinutes"], day(people.zhang)["punches"][0]["source"]) == (0, "admin")
    delete(hr, Punch.objects.get())
    assert day(people.zhang)["status"] == "absent"
    assert list(Punch.history.values_list("history_user__username", flat=True)) == ["hr"] * 3


def test_it_filters_punches_by_month(hr, people):
    punch(people.zhang, "2026-10-31 23:59", "2026-11-01 00:00", "2026-11-30 23:59", "2026-12-01 00:00")
    assert hr.get(admin_url(Punch, "changelist"), {"month": "2026-11"}).context["cl"].result_count == 2


def test_it_marks_a_clocks_punch_that_hr_has_moved(hr, people):
    punch(people.zhang, f"{MONDAY} 09:07")
    change(hr, Punch.objects.get(), time_1="09:00")
    assert Punch.objects.get().source == "admin"


def test_it_holds_requests_to_the_same_rules(hr, people):
    def file(**fields):
        annual = {"employee": people.zhang.employee.pk, "kind": "leave", "leave_type": leave_type("annual").pk}
        return add(hr, Request, **annual | {"start_date": MONDAY} | fields)

    assert "balance is not enough" in file(end_date="2026-11-16")
    assert "needs a leave type" in file(leave_type="")
    assert "added successfully" in file()
    assert "This request exists" in file()
    assert "overlaps" in file(end_date=TUESDAY)
    ask(people.hr, "sick", MONDAY)
    filed, own = Request.objects.order_by("pk")
    assert "own request" in act(hr, "approve", filed, own)
    assert act(hr, "approve", filed) == "Approved: 1."
    assert "already settled" in act(hr, "reject", filed)
    assert "balance is not enough" in change(hr, filed, end_date="2026-11-16")
    change(hr, filed, end_date=TUESDAY)
    assert balance(people.zhang)["used"] == 2
    assert act(hr, "cancel", filed) == "Cancelled: 1."
    assert "already settled" in change(hr, filed, end_date=MONDAY)
    assert hr.post(admin_url(Request, "delete", filed.pk), {"post": "yes"}).status_code == 403


def test_it_moves_a_correction_by_its_start_alone(hr, people):
    record(people.zhang, "correction", f"{MONDAY} 09:00")
    change(hr, Request.objects.get(), start_date=TUESDAY, start_time="09:05")
    assert day(people.zhang, TUESDAY)["lateMinutes"] == 5


@pytest.mark.parametrize("when", ["0001-01-01", "9999-12-31"])
def test_it_refuses_a_date_that_is_out_of_reach(hr, people, when):
    employee = people.zhang.employee.pk
    for answer in (
        add(hr, Punch, employee=employee, time_0=when, time_1="07:00"),
        add(hr, RotaEntry, employee=employee, date=when),
        add(hr, ShiftAssignment, employee=employee, shift=shift("09:00-18:00").pk, start_date=when),
        add(hr, Request, employee=employee, kind="offsite", start_date=when),
        change(hr, Policy.current(), attendance_start=when),
    ):
        assert "outside the years" in answer


def test_it_checks_shifts_and_leave_types(hr):
    plain = {"grace_minutes": 0, "flex_minutes": 0}
    assert "not a shift's hours" in add(hr, Shift, name="早班", hours="早上", **plain)
    add(hr, Shift, name="早班", hours="7:00～15:00", **plain)
    assert shift("早班").hours == "07:00-15:00"
    assert hr.post(admin_url(Shift, "delete", Policy.current().default_shift_id), {"post": "yes"}).context["protected"]
    assert "already has this code or name" in change(hr, leave_type("sick"), code="overtime")
    assert "Only one type" in change(hr, leave_type("sick"), balance="overtime")
    assert "counted in days" in change(hr, leave_type("annual"), unit="hours")
    assert "deleted successfully" in delete(hr, leave_type("parental"))
    assert LeaveType.objects.count() == 11


def test_it_adjusts_and_carries_balances(hr, people):
    annual = leave_type("annual").pk
    add(hr, BalanceAdjustment, employee=people.li.employee.pk, leave_type=annual, year=2026, amount="-4.5")
    form = {"leave_type": annual, "year": 2026, "cap": 2, "expires_on": "2027-03-31"}
    assert said(hr.post(admin_url(BalanceAdjustment, "task"), form)) == "People whose leave was carried over: 5."
    assert [balance(user, year=2027)["left"] for user in (people.li, people.zhang)] == [5.5, 7]


@pytest.mark.parametrize(("words", "found"), [("e1008", 2), ("研发 李", 1), ("销售部", 1), ("无此人", 0), (" ", 3)])
def test_it_finds_punches_by_id_name_and_department(people, hr, words, found):
    for user in (people.zhang, people.li, people.wang):
        punch(user, "2026-11-09 09:00")

    assert hr.get(admin_url(Punch, "changelist"), {"q": words}).context["cl"].result_count == found


def test_it_shows_free_days_in_the_rota(hr, people):
    employee = people.zhang.employee.pk
    assert "not both" in add(hr, RotaEntry, employee=employee, date=MONDAY, is_free="on", shift=shift("7:00-9:00").pk)
    add(hr, RotaEntry, employee=employee, date=MONDAY, is_free="on")
    add(hr, RotaEntry, employee=employee, date=TUESDAY)
    assert Page(hr.get(admin_url(RotaEntry, "changelist")).text).texts(".field-shift_or_rest") == [
        "Rest day",
        "Free hours",
    ]


def test_it_opens_the_history_of_a_deleted_shift_and_of_the_group_that_worked_it(hr):
    early = shift("07:00-15:00")
    team = group("甲班", "07:00-15:00|rest")
    change(hr, early, name="早班")
    assert "in the pattern of: 甲班" in delete(hr, early)
    delete(hr, team)
    assert "deleted successfully" in delete(hr, early)
    for row in (early, team):
        history = admin_url(type(row), "history", row.pk)
        assert "早班" in " ".join(Page(hr.get(history).text).texts(".history p"))
        versions = type(row).history.filter(id=row.pk)
        assert {hr.get(f"{history}{each.pk}/", follow=True).status_code for each in versions} == {200}


def test_it_warns_of_unscheduled_days_before_it_closes_a_month(hr, people):
    join(people.li, group("排班"), "2026-11-21")
    ask(people.zhang, "sick", MONDAY)
    url, form = admin_url(ClosedMonth, "task"), {"month": "2026-11", "force": "on"}
    assert "Unscheduled days: 10, of 李四 (E10087)" in said(hr.post(url, form))
    assert (ClosedMonth.objects.count(), Request.objects.get().status) == (0, "pending")
    assert "2026-11 is closed" in said(hr.post(url, form | {"despite_warnings": "on"}))
    assert "2026-10 is closed" in said(hr.post(url, {"month": "2026-10"}))
