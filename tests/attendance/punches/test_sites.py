"""Who may clock in where, and what is kept of it."""

from contextvars import copy_context
from datetime import timedelta
from ipaddress import ip_network

import pytest

from attendance.models import Punch, PunchPlace
from attendance.punches import sites, storing
from officeportal.core.context import caller_address
from officeportal.notifications.models import Notification
from officeportal.ops.nightly import prune
from tests.attendance.helpers import admin_url, day, delete, refused
from tests.pages.reading import Reader
from tests.support.attendance import OPERATOR
from tests.support.people import call
from tests.support.sites import OFFICE, make_site, north, require_sites

TODAY = "2026-12-15"
DAY_PAGE = f"/attendance/day/?employee=E10086&date={TODAY}"


def clock(user, address=None, **arguments):
    def from_there():
        caller_address.set(address)
        return call(user, "clockIn", **arguments)

    return copy_context().run(from_there)


def positions():
    return list(PunchPlace.objects.values_list("latitude", "longitude", "accuracy"))


@pytest.fixture
def office(people):
    return require_sites([people.zhang, people.hr], make_site(networks="192.0.2.0/24", radius=200))


@pytest.fixture
def field(people):
    return require_sites([people.zhang, people.wang], make_site(), field_punches=True)


def test_it_takes_a_punch_inside_and_refuses_one_outside_with_the_distance(people, office):
    for metres, said in ((201, "201 m"), (1234, "1.23 km"), (25_400, "25 km")):
        with refused(f"You are {said} from 总部, and must be within 200 m. No punch was stored") as refusal:
            clock(people.zhang, **north(metres), note="客户")
        assert refusal.value.details["distanceMeters"] == metres
    assert not Punch.objects.exists()

    place = {"site": "总部", "fieldPunch": False, "distanceMeters": None, "note": ""}
    assert clock(people.zhang, **north(200), note="dropped")["place"] == place
    assert day(people.zhang, TODAY)["punches"][0]["place"] == place
    assert not Notification.objects.exists()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "needs your position.*/attendance/"),
        ({"latitude": 39.915}, "both the latitude and the longitude"),
        ({"latitude": 116.404, "longitude": 39.915}, "latitude: The most allowed is 90"),
        ({"latitude": "nan", "longitude": 116.404}, "latitude"),
        (OFFICE | {"accuracy": "inf"}, "accuracy"),
        (OFFICE | {"accuracy": 1e300}, "too roughly"),
        (OFFICE | {"accuracy": 201}, "only to within 201 m, too roughly"),
        (north(2000, accuracy=3000), "only to within 3 km, too roughly"),
        (north(9000, accuracy=3000), "You are 9 km from"),
        (north(250, accuracy=80), "You are 250 m from"),
    ],
)
def test_it_refuses_a_position_that_does_not_show_them_inside(people, office, given, cause):
    with refused(cause):
        clock(people.zhang, **given)
    assert not Punch.objects.exists()


def test_it_takes_an_indoor_fix_at_a_small_site(people):
    require_sites([people.zhang], make_site(radius=30))
    assert clock(people.zhang, **north(20, accuracy=100))["place"]["site"] == "总部"


def test_it_places_a_site_that_was_read_off_a_chinese_map(people):
    require_sites([people.zhang], make_site(latitude=39.9164043, longitude=116.4102445, system="gcj02", radius=20))
    with refused("You are 555 m"):
        clock(people.zhang, latitude=39.9164043, longitude=116.4102445)
    assert clock(people.zhang, **OFFICE)["place"]["site"] == "总部"


def test_it_takes_any_of_several_sites_and_names_the_nearest_edge(people):
    require_sites([people.zhang, people.li], make_site(radius=50), make_site("园区", **north(3000), radius=2000))
    with refused("2.2 km from 园区"):
        clock(people.zhang, **north(800))
    assert clock(people.zhang, **north(1200))["place"]["site"] == "园区"
    assert clock(people.li, **north(10))["place"]["site"] == "总部"


def test_it_keeps_no_position_that_was_not_needed(people, office):
    assert clock(people.li, **north(9000), note="x")["place"] is None
    assert clock(people.zhang, "192.0.2.9", **north(9000))["place"]["site"] == "总部"
    assert positions() == [(None, None, None)]


def test_it_goes_by_the_network_alone_where_a_site_has_no_position(people):
    group = require_sites([people.zhang], make_site(networks="192.0.2.0/24"))
    with refused("not on the network of 总部. No punch was stored. Connect"):
        clock(people.zhang, "198.51.100.1", **OFFICE)
    group.field_punches = True
    group.save()
    with refused("add a note") as refusal:
        clock(people.zhang)
    assert refusal.value.details["needs"] == ["note"]
    assert clock(people.zhang, **OFFICE, note="在家")["place"]["fieldPunch"]
    assert positions() == [(None, None, None)]


def test_it_keeps_to_the_clock_in_setting_as_well(people, field, settings):
    settings.CLOCK_IN_NETWORKS = [ip_network("10.0.0.0/8")]
    with refused("office network"):
        clock(people.zhang, "198.51.100.1", **OFFICE, note="x")
    with refused("needs your position"):
        clock(people.zhang, "10.0.0.1")
    assert not clock(people.zhang, "10.0.0.1", **OFFICE)["repeated"]
    settings.CLOCK_IN_ENABLED = False
    with refused("switched off"):
        clock(people.wang, "10.0.0.1", **OFFICE)


def test_it_lets_hr_punch_for_another_from_anywhere_but_not_for_themselves(people, office):
    assert clock(people.hr, employeeId="E10086", **north(9000))["place"] is None
    with refused("9 km"):
        clock(people.hr, employeeId="E10001", **north(9000))
    assert positions() == []


def test_it_goes_by_the_group_of_the_day_that_the_punch_belongs_to(people, now):
    require_sites([people.zhang], name="夜班", pattern="20:00-06:00")
    require_sites([people.zhang], make_site(), pattern="20:00-06:00", since="2026-12-16")
    now("2026-12-16 06:02")
    assert clock(people.zhang)["workDate"] == TODAY
    now("2026-12-16 19:55")
    with refused("needs your position"):
        clock(people.zhang)


def test_it_stores_a_field_punch_with_a_note_and_tells_the_manager_once(people, field):
    for note in (None, " ", "\u200b"):
        with refused("1.5 km from 总部.*add a note"):
            clock(people.zhang, **north(1500), note=note)
    with refused("needs your position"):
        clock(people.zhang, note="拜访客户")
    first = clock(people.zhang, **north(1500), note="拜访\n客户")
    again = clock(people.zhang, **north(1700), note="another")

    place = {"site": "总部", "fieldPunch": True, "distanceMeters": 1500, "note": "拜访 客户"}
    assert (first["place"], again["place"], again["repeated"]) == (place, place, True)
    [notice] = Notification.objects.all()
    assert (notice.recipient, notice.kind, notice.path) == (people.manager, "fieldPunch", DAY_PAGE)
    assert notice.text_in("en") == "Field punch by 张三\nE10086 · 2026-12-15 10:00\n拜访 客户"
    assert day(people.zhang, TODAY)["inTime"] == "2026-12-15 10:00"


def test_it_tells_hr_of_someone_with_no_manager_and_takes_a_rough_fix_as_a_field_punch(people, field):
    assert clock(people.wang, **OFFICE, accuracy=900, note="地下室")["place"]["fieldPunch"]
    assert Notification.objects.get().recipient == people.hr


def test_it_shows_a_position_on_the_day_page_to_the_person_their_manager_and_hr(people, field, client):
    result = clock(people.zhang, latitude=39.954321, longitude=116.412345, accuracy=11.2, note="<b>客户</b>")

    def shown_to(user, address=DAY_PAGE):
        client.force_login(user)
        return client.get(address, headers={"Accept-Language": "en"}).text

    for user in (people.zhang, people.manager, people.hr):
        page = shown_to(user)
        assert all(each in page for each in ("39.954321, 116.412345", "± 12 m", "4.43 km from 总部", "&lt;b&gt;客户"))
    assert "39.954321" in shown_to(people.hr, admin_url(Punch, "change", Punch.objects.get().pk))
    for user in (people.li, people.wang):
        assert not any(each in shown_to(user) for each in ("39.95", "客户"))
    assert "39.95" not in str([result, day(people.zhang, TODAY), list(Punch.history.values())])


def test_it_prunes_positions_and_keeps_the_rest(people, field, now, settings):
    clock(people.zhang, **north(1500, accuracy=9), note="客户")
    now("2026-12-17 09:00")
    clock(people.zhang, **OFFICE)
    now("2027-03-16 03:00")
    settings.POSITION_DAYS = 0
    prune()
    assert None not in positions()[0]
    settings.POSITION_DAYS = 90
    prune()
    assert set(positions()) == {(None, None, None), (39.915, 116.404, None)}
    assert day(people.zhang, TODAY)["punches"][0]["place"]["note"] == "客户"


def test_it_keeps_what_was_judged_when_the_site_changes_or_goes(people, field):
    clock(people.zhang, **north(1500), note="客户")
    [site] = field.sites.all()
    with refused("used by 总部组"):
        sites.delete_site(people.hr, site)
    field.sites.clear()
    with refused("Only HR"):
        sites.delete_site(people.manager, site)
    sites.delete_site(people.hr, site)
    assert day(people.zhang, TODAY)["punches"][0]["place"]["site"] == "总部"
    assert clock(people.wang)["place"] is None


def test_it_drops_the_place_of_a_punch_that_hr_moves_or_deletes(people, field, hr):
    for user in (people.zhang, people.wang):
        clock(user, **OFFICE)
    moved, deleted = Punch.objects.order_by("pk")
    storing.save_punch(OPERATOR, moved)
    assert len(positions()) == 2
    moved.employee, moved.time = people.li.employee, moved.time - timedelta(hours=1)
    storing.save_punch(OPERATOR, moved)
    delete(hr, deleted)
    assert (positions(), Punch.objects.count()) == ([], 1)


def test_it_names_the_sites_among_the_rules(people, field):
    rules = [call(user, "getAttendanceRules") for user in (people.zhang, people.li)]
    assert [(each["clockInSites"], each["fieldPunches"]) for each in rules] == [(["总部"], True), ([], False)]


@pytest.mark.parametrize(
    "posted",
    [{}, north(900), {"latitude": "nan", "longitude": "1"}, {"latitude": "91", "longitude": "1"}, {"note": "\0"}],
)
def test_it_holds_for_a_form_that_is_posted_without_a_script(people, office, posted):
    reader = Reader(people.zhang)
    assert reader.post("/attendance/clock/", **posted).select(".notice.error")
    assert not Punch.objects.exists()
    assert reader.post("/attendance/clock/", **OFFICE).select(".notice.success")
