"""Nobody sees or changes on a page what their role forbids."""

import re

import pytest
from django.test import Client

from attendance.closing.guards import closed_months
from attendance.models import Request
from meetingrooms.calendars import feeds
from meetingrooms.models import Booking
from officeportal.pages.urls import urlpatterns
from tests.pages.reading import Reader

TEAM_PAGES = ["/attendance/today/", "/attendance/team/", "/attendance/report/"]
EVERYONE = {"E10001", "E10002", "E10086", "E10087", "E20001"}


def statuses():
    return dict(Request.objects.values_list("pk", "status"))


def test_it_asks_strangers_to_sign_in(db):
    for pattern in urlpatterns:
        path = "/" + str(pattern.pattern).replace("<int:number>", "1")
        answer = Client().post(path, headers={"Accept": "text/html"}, follow=True)
        assert answer.request["PATH_INFO"] == "/accounts/login/"


@pytest.mark.parametrize(
    ("role", "seen"),
    [("zhang", {"E10086"}), ("manager", {"E10002", "E10086", "E10087"}), ("hr", EVERYONE), ("admin", EVERYONE)],
)
def test_it_lists_only_the_people_whom_a_role_may_see(people, role, seen):
    reader = Reader(getattr(people, role))
    for path in TEAM_PAGES:
        assert set(re.findall(r"E\d{5}", str(reader.get(path)))) == seen


@pytest.mark.parametrize("role", ["zhang", "manager"])
def test_it_refuses_the_records_of_someone_outside_the_team(people, office, role):
    reader = Reader(getattr(people, role))
    for path, query in [
        ("/attendance/", {"employee": "E20001"}),
        ("/attendance/day/", {"employee": "王芳", "date": "2026-03-02"}),
        ("/requests/new/", {"employee": "E20001", "type": "correction", "date": "2026-03-02"}),
        *((path, {"department": "销售部"}) for path in TEAM_PAGES),
    ]:
        page = reader.get(path, **query)
        assert (page.status, "07:47" in str(page)) == (403, False)
        assert "permission" in page.problems[0]


@pytest.mark.parametrize(
    ("role", "reasons"), [("zhang", {"看牙"}), ("manager", {"看牙", "体检"}), ("hr", {"看牙", "体检", "复诊"})]
)
def test_it_shows_requests_to_their_owner_managers_and_hr(people, office, role, reasons):
    reader = Reader(getattr(people, role))
    views = [reader.get("/requests/", view=view) for view in ("mine", "decide", "team", "balances")]
    views.append(reader.get("/requests/", view="team", employee="E20001"))
    assert set(re.findall("看牙|体检|复诊", "".join(map(str, views)))) == reasons


@pytest.mark.parametrize(("role", "count"), [("zhang", []), ("manager", ["2"]), ("hr", ["3"])])
def test_it_counts_in_the_navigation_what_waits_for_the_visitor(people, office, role, count):
    assert Reader(getattr(people, role)).get("/rooms/").texts(".navigation .count") == count


@pytest.mark.parametrize("role", ["zhang", "manager"])
@pytest.mark.parametrize("action", ["approve", "reject", "withdraw"])
def test_it_neither_settles_nor_shows_a_request_from_outside_the_team(people, office, role, action):
    before = statuses()
    page = Reader(getattr(people, role)).post(f"/requests/{office.wangs_request}/{action}/")
    assert (statuses(), len(page.problems), "复诊" in str(page)) == (before, 1, False)


@pytest.mark.parametrize(("role", "status"), [("zhang", 204), ("manager", 204), ("wang", 200), ("hr", 200)])
def test_it_refreshes_a_request_only_for_those_who_may_see_it(people, office, role, status):
    assert Reader(getattr(people, role)).get(f"/requests/{office.wangs_request}/").status == status


def test_it_lets_nobody_approve_their_own_request(people, office):
    before, reader = statuses(), Reader(people.zhang)
    assert reader.post(f"/requests/{office.zhangs_request}/approve/").problems
    assert reader.post("/requests/", request=office.zhangs_request, verdict="approve").problems
    assert statuses() == before


def test_it_decides_none_of_several_if_one_is_forbidden(people, office):
    before = statuses()
    page = Reader(people.manager).post(
        "/requests/", request=[office.zhangs_request, office.wangs_request], verdict="approve", comment="Fine"
    )
    assert (statuses(), len(page.problems)) == (before, 1)
    assert [box["value"] for box in page.select("[name=request][checked]")] == [office.zhangs_request]
    assert page.select_one("#decide [name=comment]")["value"] == "Fine"


def test_it_files_no_request_for_a_colleague(people):
    page = Reader(people.zhang).post("/requests/new/", employee="E10087", type="sick", start_date="2026-03-23")
    assert "permission" in page.problems[0]
    assert not Request.objects.exists()


def test_it_lets_only_hr_close_a_month(people):
    manager, hr = Reader(people.manager), Reader(people.hr)
    assert not manager.get("/attendance/report/", month="2026-02").select("[href*='/close/']")
    assert manager.post("/attendance/close/?month=2026-02").status == 403
    assert not closed_months()
    page = hr.post(hr.get("/attendance/report/", month="2026-02").select_one("[href*='/close/']")["href"])
    assert page.texts(".notice.success") == ["February 2026 is closed"]
    assert [str(month) for month in closed_months()] == ["2026-02-01"]


@pytest.mark.parametrize(("role", "seen"), [("manager", set()), ("hr", {"王芳"}), ("wang", {"王芳", "离职面谈"})])
def test_it_shows_others_only_that_a_private_booking_takes_the_time(people, office, role, seen):
    reader, booking = Reader(getattr(people, role)), f"/rooms/bookings/{office.wangs_booking}/"
    paths = ("/rooms/", "/rooms/day/", booking, f"{booking}cancel/")
    shown = "".join(str(reader.get(path, room="A301", date="2026-03-19").main) for path in paths)
    assert set(re.findall("王芳|离职面谈", shown)) == seen


def test_it_keeps_others_from_changing_or_cancelling_a_booking(people, office):
    before, reader = list(Booking.objects.values()), Reader(people.manager)
    address = f"/rooms/bookings/{office.zhangs_booking}/"
    assert reader.post(address, room="B201", date="2026-03-19", start="09:00", end="10:00").status == 403
    assert reader.post(f"{address}cancel/").status == 403
    assert list(Booking.objects.values()) == before


@pytest.mark.parametrize(("role", "organizer"), [("zhang", "zhang"), ("hr", "li")])
def test_it_books_for_someone_else_only_for_hr(people, office, role, organizer):
    slot = {"room": "B201", "date": "2026-03-19", "start": "09:00", "end": "10:00"}
    Reader(getattr(people, role)).post("/rooms/book/", **slot, organizer="E10087")
    assert Booking.objects.get(room__code="B201").organizer == getattr(people, organizer)


def test_it_keeps_a_calendar_address_to_its_owner(people, office):
    wang, zhang = Reader(people.wang), Reader(people.zhang)
    [address] = wang.post("/rooms/feeds/").texts("code")
    revoke = f"/rooms/feeds/{feeds.feeds_of(people.wang)[0].pk}/revoke/"
    assert zhang.post(revoke).texts("code") == []
    assert wang.get("/rooms/").texts("code") == [address]
    assert wang.post(revoke).texts("code") == []


@pytest.mark.parametrize(("role", "status"), [("zhang", 403), ("manager", 403), ("hr", 200), ("admin", 200)])
def test_it_opens_the_admin_to_hr(people, role, status):
    assert Reader(getattr(people, role)).get("/admin/").status == status
