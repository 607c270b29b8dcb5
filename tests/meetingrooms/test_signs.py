import pytest

from meetingrooms.models import Sign
from tests.meetingrooms.helpers import DAY, at, book, close
from tests.pages.reading import Reader


@pytest.fixture
def sign(people, rooms):
    Reader(people.hr).post("/admin/meetingrooms/sign/add/", room=rooms["A301"].pk, language="en")
    return f"/rooms/signs/{Sign.objects.get().secret}"


@pytest.mark.parametrize(
    ("clock", "now", "later"),
    [
        ("07:00", "Closed", 2),
        ("09:30", "Free until 10:00", 2),
        ("10:00", "In use <b>周会</b> 10:00–11:00 张三", 1),
        ("11:59", "In use Private booking 11:00–12:00", 0),
        ("13:00", "Closed Painting", 0),
        ("14:00", "Free until 22:00", 0),
    ],
)
def test_it_shows_now_and_next_and_no_private_subject_to_anyone(people, rooms, sign, time_machine, clock, now, later):
    book(people.zhang, subject="<b>周会</b>", invitees=["李四"])
    book(people.wang, "11:00-12:00", subject="Secret", private=True)
    close(rooms["A301"], f"{DAY} 13:00", f"{DAY} 14:00", reason="Painting")
    time_machine.move_to(at(f"{DAY} {clock}"))
    for user in (None, people.wang):
        page = Reader(user, "zh-hans").get(sign)
        assert (page.texts(".now"), len(page.select(".later b"))) == ([now], later)
        assert [word for word in ("Secret", "王芳", "李四") if word in str(page)] == []


def test_it_stops_once_revoked_and_only_hr_sees_its_address(people, sign):
    assert [sign in str(Reader(user).get("/admin/meetingrooms/sign/")) for user in (people.hr, people.manager)] == [
        True,
        False,
    ]
    Reader(people.hr).post(f"/admin/meetingrooms/sign/{Sign.objects.get().pk}/delete/", post="yes")
    page = Reader(None).get(sign)
    assert (page.status, page.texts("h1"), "A301" in str(page)) == (
        404,
        ["This sign's address no longer works."],
        False,
    )
