"""With no date, each person is shown the day that they are in."""

from datetime import date

import pytest

from tests.assistant.backends.builtin.talking import Talk
from tests.pages.reading import Reader
from tests.support.attendance import amend, plan, punch, record
from tests.support.people import call

MON, TUE, WED = "2026-12-14", "2026-12-15", "2026-12-16"


def dates(user, **arguments):
    return {each["name"]: each["date"] for each in call(user, "listAttendanceDays", **arguments)["items"]}


@pytest.mark.any_database
@pytest.mark.parametrize(
    ("rota", "punches", "time", "shown"),
    [
        ({MON: "22:00-06:00"}, [f"{MON} 21:55"], "02:00", MON),
        ({MON: "22:00-06:00"}, [], "02:00", MON),
        ({MON: "22:00-06:00", TUE: "22:00-06:00"}, [], "18:00", TUE),
        ({MON: "17:00-01:00", TUE: "17:00-01:00"}, [f"{MON} 16:55", f"{TUE} 01:10"], "01:11", MON),
        ({}, [f"{MON} 08:55", f"{MON} 18:05"], "02:00", TUE),
        ({}, [], "02:00", TUE),
        ({}, [f"{MON} 08:55"], "02:00", MON),
        ({}, [f"{MON} 08:55", f"{TUE} 01:10"], "02:00", MON),
        ({}, [f"{MON} 08:55", f"{TUE} 01:10"], "05:00", TUE),
        ({MON: "rest"}, [], "02:00", TUE),
        ({MON: "free"}, [f"{MON} 22:00"], "02:00", MON),
        ({WED: "00:00-08:00", TUE: "rest"}, [f"{TUE} 23:50"], "23:55", WED),
    ],
)
def test_it_chooses_the_day(worker, now, rota, punches, time, shown):
    now(f"{TUE} {time}")
    plan(worker, rota)
    punch(worker, *punches)
    assert (dates(worker), dates(worker, startDate=TUE)) == ({"周一": shown}, {"周一": TUE})


def test_it_stays_with_overtime_that_runs_past_midnight(worker, now):
    now(f"{TUE} 01:00")
    punch(worker, f"{MON} 08:55", f"{MON} 18:05")
    record(worker, "overtime", f"{MON} 22:00", f"{TUE} 02:00")
    assert dates(worker) == {"周一": MON}


def test_it_keeps_a_leavers_last_night_across_a_months_end(people, now):
    now("2026-12-01 02:00")
    plan(people.zhang, {"2026-11-30": "22:00-06:00"})
    for leaver in (people.zhang, people.li):
        amend(leaver, end_date=date(2026, 11, 30))
    assert dates(people.hr, department="研发部") == {"陈明": "2026-12-01", "张三": "2026-11-30"}
    page = Reader(people.hr).get("/attendance/today/", department="研发部")
    assert page.texts(".tallies a")[:2] == ["Punched / due 0 / 2", "Any exception 1"]


@pytest.fixture
def night(people, now):
    now(f"{TUE} 02:00")
    plan(people.zhang, {MON: "22:00-06:00", TUE: "rest"})
    punch(people.zhang, f"{MON} 22:10")
    punch(people.li, f"{MON} 09:30", f"{MON} 18:00")


def test_it_shows_the_night_on_the_clock_card(people, night):
    [zhangs], [lis] = (Reader(user).get("/attendance/").texts(".clock") for user in (people.zhang, people.li))
    assert zhangs.startswith("Shift of Mon 14 Dec Late 22:00-06:00 Punches 22:10")
    assert (lis.startswith("Today Tue 15 Dec"), "No punch yet" in lis) == (True, True)


def test_it_counts_and_lists_who_is_in_alike_until_a_date_is_chosen(people, night):
    def seen(**query):
        page = Reader(people.manager).get("/attendance/today/", status="late", **query)
        return page.texts(".tallies a")[0], page.texts(".tallies [aria-current] b"), page.texts(".who b")

    page = Reader(people.manager).get("/attendance/today/")
    sent_by_filters = {each["name"]: each["value"] for each in page.select(".filters input") if each["value"]}
    assert seen() == seen(**sent_by_filters) == ("Punched / due 1 / 3", ["1"], ["张三"])
    assert seen(date=TUE) == ("Punched / due 0 / 2", ["0"], [])
    assert seen(**sent_by_filters | {"date": MON})[1:] == (["2"], ["张三", "李四"])


@pytest.mark.parametrize("question", ["did I clock in?", "我打卡了吗"])
def test_it_tells_a_night_worker_of_their_punch_in_chat(people, night, question):
    assert "22:10" in Talk(people.zhang).say(question)
