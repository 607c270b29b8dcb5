"""Clocking in by position, with the button and in the chat."""

import pytest
from playwright.sync_api import expect

from assistant.models import Turn
from attendance.models import Punch, PunchPlace, Site
from tests.browser.conftest import launch
from tests.support.clients.browsing import Visitor, accessibility_faults, sideways_overflow
from tests.support.clients.chat_page import ChatPage
from tests.support.processes import SharedPortal, free_port
from tests.support.sites import OFFICE, make_site, north, require_sites

pytestmark = pytest.mark.any_database


def press(page, name="Clock in or out"):
    page.get_by_role("button", name=name).click()


def times_asked(page):
    return int(page.evaluate("sessionStorage.asked ?? 0"))


@pytest.fixture
def office(people, portal):
    return require_sites([people.zhang], make_site())


@pytest.fixture
def field(people, portal):
    return require_sites([people.zhang], make_site(), field_punches=True)


def test_it_is_refused_outside_the_site_and_clocks_in_inside(office, phone):
    page = phone(north(850))
    assert times_asked(page) == 0
    press(page)
    expect(page.get_by_role("alert").first).to_contain_text("You are 850 m from 总部, and must be within 200 m.")
    assert not Punch.objects.exists()

    page.context.set_geolocation(north(60, accuracy=15))
    press(page)
    expect(page.get_by_role("status")).to_contain_text("Clocked")
    assert PunchPlace.objects.values_list("site", "is_field", "accuracy").get() == ("总部", False, 15)
    assert "39.91" not in page.evaluate("JSON.stringify([sessionStorage, localStorage, document.body.innerHTML])")


def test_it_asks_for_no_position_until_one_is_needed(people, phone):
    page = phone(OFFICE)
    press(page)
    expect(page.get_by_role("status")).to_contain_text("Clocked")
    group = require_sites([people.zhang], make_site(networks="127.0.0.1", radius=200))
    press(page)
    expect(page.get_by_role("status")).to_contain_text("none is added")
    assert times_asked(page) == 0

    group.sites.set([make_site("分部", **north(5000))])
    press(page)
    expect(page.locator(".clock")).to_contain_text("5 km from 分部")
    assert times_asked(page) == 1


def test_it_says_that_permission_was_refused_or_the_fix_is_poor(office, phone):
    page = phone()
    press(page)
    expect(page.locator(".clock")).to_contain_text("Permission to use your position was refused.")
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation(OFFICE | {"accuracy": 1500})
    press(page)
    expect(page.locator(".clock")).to_contain_text("known only to within 1.5 km")
    expect(page.locator(".clock")).not_to_contain_text("Permission")
    assert not Punch.objects.exists()


def test_it_says_that_plain_http_gives_no_position(people, office, browser):
    url = f"http://office.test:{(port := free_port())}"
    with (
        SharedPortal(port=port, PUBLIC_URL=url, DJANGO_ALLOW_ASYNC_UNSAFE=""),
        launch(browser.browser_type, "--host-resolver-rules=MAP office.test 127.0.0.1") as other,
    ):
        page = Visitor(other, url, people.zhang).open("/attendance/")
        press(page)
        expect(page.locator(".clock")).to_contain_text("only over https, and this page is plain http")
    assert not Punch.objects.exists()


def test_it_makes_a_field_punch_that_the_manager_sees(people, field, phone):
    page = phone(north(3200))
    press(page)
    page.get_by_label("Note for a field punch").fill("<i>拜访客户</i>")
    assert (accessibility_faults(page), sideways_overflow(page), Punch.objects.count()) == ([], 0, 0)
    press(page, "Make a field punch")
    expect(page.get_by_role("status")).to_contain_text("It is a field punch.")

    page = phone(path="/notifications/", user=people.manager)
    page.get_by_role("link", name="Field punch by 张三").click()
    expect(page.locator(".day-detail")).to_contain_text("Field punch 3.2 km from 总部 <i>拜访客户</i>")
    expect(page.locator(".day-detail")).to_contain_text("116.404000")


def test_it_fills_a_site_in_from_where_hr_is(people, phone):
    page = phone(OFFICE | {"accuracy": 12}, "/admin/attendance/site/add/", people.hr)
    page.get_by_label("Name").fill("总部")
    page.get_by_label("Coordinates are from").select_option("gcj02")
    press(page, "Use where I am")
    expect(page.locator("#site-here")).to_contain_text("to within 12 m")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("was added")
    assert Site.objects.values_list("latitude", "longitude", "system").get() == (39.915, 116.404, "wgs84")


def test_it_lets_hr_choose_a_groups_sites(people, office, visit):
    make_site("分部")
    page = visit(people.hr, f"/admin/attendance/attendancegroup/{office.pk}/change/")
    page.locator(".field-sites .select2-search__field").press_sequentially("分")
    page.locator(".select2-results__option--highlighted", has_text="分部").click()
    page.get_by_label("Allows field punches").check()
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("was changed")
    office.refresh_from_db()
    assert ({site.name for site in office.sites.all()}, office.field_punches) == ({"总部", "分部"}, True)


def test_it_gives_the_chat_a_position_that_the_conversation_does_not_keep(office, phone):
    chat = ChatPage(phone(north(850), "/"))
    chat.ask("Clock me in")
    expect(chat.answers.last).to_contain_text("You are 850 m from 总部")
    chat.ask("How many times was I late this month?")
    assert (times_asked(chat.page), Punch.objects.count()) == (1, 0)

    chat.page.context.set_geolocation(OFFICE)
    chat.ask("Clock me in")
    expect(chat.page.locator(".result.outcome")).to_contain_text("总部")
    assert PunchPlace.objects.get().longitude == 116.404
    assert "116.404" not in str(list(Turn.objects.values()))


def test_it_makes_a_field_punch_in_the_chat_once_permission_is_given(field, phone):
    chat = ChatPage(page := phone(path="/"))
    chat.send("Clock me in")
    expect(page.locator("[data-form]")).to_contain_text("Permission to use your position was refused.")
    page.context.grant_permissions(["geolocation"])
    page.context.set_geolocation(north(3200))
    press(page, "Use where I am")
    page.get_by_label("Note for a field punch").fill("拜访客户")
    press(page, "Submit")
    expect(page.locator(".result.outcome")).to_contain_text("Field punch 3.2 km from 总部 拜访客户")
    assert PunchPlace.objects.get().is_field
