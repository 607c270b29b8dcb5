from datetime import date

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from attendance.models import ClosedMonth, RotaEntry
from attendance.scheduling import shifts
from officeportal.notifications.models import Notification
from tests.support.attendance import OPERATOR, amend, group, join, plan, record
from tests.support.clients.browsing import PHONE, accessibility_faults, sideways_overflow
from tests.support.people import PASSWORD

pytestmark = pytest.mark.any_database

# It starts on a Monday, has no holiday, and is still to come.
MONTH = "/rota/?month=2032-03"


@pytest.fixture(autouse=True)
def _shifts(people):
    shifts.ensure_shift(OPERATOR, "07:00-15:00", name="Early")
    shifts.ensure_shift(OPERATOR, "22:00-10:00", name="Night")


def cell(page, name, day):
    return page.locator("tbody tr", has_text=name).locator("td").nth(day - 1)


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paint(page, shift, name, day):
    page.get_by_role("radio", name=shift).check()
    cell(page, name, day).click()


def save(page, refusal=None):
    press(page, "Save")
    if refusal:
        expect(page.locator("#rota-notices")).to_contain_text(refusal)
    else:
        expect(page.locator("#rota-count")).to_be_empty()


def stored():
    entries = RotaEntry.objects.filter(date__gte=date(2032, 3, 1))
    return {(each.employee.name, each.date.day): getattr(each.plan, "name", "rest") for each in entries}


def test_a_drag_is_saved_as_one_act_and_can_be_undone_after_that(people, visit):
    page = visit(people.manager, MONTH)
    page.get_by_role("radio", name="Early").check()
    page.mouse.move(**middle(cell(page, "陈明", 6)))
    page.mouse.down()
    page.mouse.move(**middle(cell(page, "李四", 7)))
    page.mouse.up()
    expect(cell(page, "张三", 32)).to_have_text(str(23 * 8 + 16))
    expect(page.locator("tfoot tr", has_text="Early").locator("td").nth(5)).to_have_text("2")
    save(page)
    assert stored() == {(name, day): "Early" for name in ("张三", "李四") for day in (6, 7)}
    assert Notification.objects.count() == 2
    press(page, "Undo")
    save(page)
    assert stored() == {}


def test_it_paints_copies_and_swaps_by_keyboard(people, visit):
    plan(people.zhang, {"2032-02-28": "Early"})
    page = visit(people.manager, MONTH)
    page.get_by_role("button", name="Swap two people").focus()
    for key in ("Tab", "ArrowDown", "Shift+ArrowRight", "0", "ArrowDown", "Enter", "Control+z"):
        page.keyboard.press(key)
    expect(page.locator("#rota-count")).to_have_text("Days not saved: 2")
    page.get_by_role("button", name="Copy a week").press("Enter")
    page.get_by_label("From the week").select_option(index=0)
    page.get_by_label("To the week").select_option(index=1)
    press(page, "Copy")
    page.get_by_role("button", name="Swap two people").press("Enter")
    page.get_by_label("One person").select_option("张三 E10086")
    page.get_by_label("The other person").select_option("李四 E10087")
    press(page, "Swap")
    page.keyboard.press("Control+s")
    expect(page.locator("#toast")).to_have_text("Saved: 3 days changed.")
    assert stored() == {("张三", 1): "rest", ("李四", 2): "rest", ("张三", 13): "Early"}


def test_it_paints_by_touch_and_is_accessible_on_a_phone(people, visit):
    amend(people.li, hire_date=date(2032, 3, 2))
    join(people.wang, group("By rota"))
    record(people.zhang, "sick", "2032-03-04")
    page = visit(people.hr, MONTH, width=PHONE, theme="dark")
    page.get_by_role("radio", name="Early").check()
    page.locator("tfoot").scroll_into_view_if_needed()
    touch = page.context.new_cdp_session(page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for kind, days in (("touchStart", [1]), ("touchMove", [2]), ("touchMove", [3]), ("touchEnd", [])):
        points = [middle(cell(page, "李四", day + 1)) for day in days]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator("#rota-count")).to_have_text("Days not saved: 3")
    assert (accessibility_faults(page), sideways_overflow(page)) == ([], 0)


def test_it_asks_before_it_overwrites_or_undoes_anothers_change(people, visit):
    page = visit(people.manager, MONTH, expected="status of 409")
    paint(page, "Early", "张三", 6)
    paint(page, "Early", "李四", 6)
    plan(people.zhang, {"2032-03-06": "Night"})
    save(page, "changed elsewhere")
    expect(page.locator("#rota-detail")).to_contain_text("Changed elsewhere to: Night")
    press(page, "Use mine")
    save(page)
    plan(people.li, {"2032-03-06": "Night"})
    press(page, "Undo")
    save(page, "changed elsewhere")
    press(page, "Keep theirs")
    expect(cell(page, "李四", 6)).to_have_text("Nig")
    assert stored() == {("张三", 6): "Early", ("李四", 6): "Night"}


def test_unsaved_work_outlives_a_refusal_and_the_session(people, visit):
    page = visit(people.manager, MONTH, expected="status of 409")
    paint(page, "Night", "张三", 1)
    save(page, "would overlap")
    paint(page, "Rest day", "张三", 2)
    closed = ClosedMonth.objects.create(month=date(2032, 3, 1))
    save(page, "is closed")
    closed.delete()
    Session.objects.all().delete()
    press(page, "Save")
    page.get_by_role("link", name="Sign in again").click()
    page.locator("[name=username]").fill("E10002")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    save(page)
    assert stored() == {("张三", 1): "Night", ("张三", 2): "rest"}


def test_it_marks_shifts_by_where_their_names_differ(people, visit):
    shifts.ensure_shift(OPERATOR, "08:00-20:00", name="车间白班")
    shifts.ensure_shift(OPERATOR, "20:00-08:00", name="车间夜班")
    plan(people.zhang, {"2032-03-01": "车间白班", "2032-03-02": "车间夜班"})
    page = visit(people.hr, MONTH)
    expect(cell(page, "张三", 1)).to_have_text("白")
    expect(cell(page, "张三", 2)).to_have_text("夜")
