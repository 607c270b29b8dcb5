"""The charts of an analysis, and the overview."""

import pytest

from officeportal.pages.views import overview
from tests.pages import tour
from tests.pages.reading import Reader
from tests.support.people import call

PARTS = ["/overview/today/", "/overview/month/", "/overview/trend/"]


def card(user, figure="lateMinutes", **more):
    return tour.card("analyzeAttendance", call(user, "analyzeAttendance", figure=figure, **more))


def test_it_draws_bars_in_proportion(people, office):
    drawn = card(people.hr, "actualDays", limit=3)
    assert [bar["width"] for bar in drawn.select(".bars rect")] == ["100.00%", "33.33%", "0.00%"]
    assert drawn.select_one("[role=img]")["aria-label"] == "Bar chart: Days attended. 张三 3; 王芳 1; 刘敏 0."
    assert drawn.texts("tbody tr") == ["张三 E10086 3", "王芳 E20001 1", "刘敏 E10001 0"]


def test_it_draws_a_line_on_a_scale_from_zero(people, office):
    drawn = card(people.hr, groupBy="day", endDate="2026-03-03")
    assert drawn.select_one("polyline")["points"] == "0.00,100.00 50.00,0.00 100.00,100.00"
    assert drawn.texts(".levels text") == ["0", "5", "10", "15", "20"]
    assert drawn.texts(".dates text") == ["03-01", "03-02", "03-03"]


def test_it_breaks_the_line_where_days_are_left_out(people, office):
    drawn = card(people.hr, "attendanceRate", groupBy="day", endDate="2026-03-09")
    assert [len(line["points"].split()) for line in drawn.select("polyline")] == [5]
    assert drawn.texts("circle")[::5] == ["2026-03-02: 40%", "2026-03-09: 0%"]


@pytest.mark.parametrize("grouping", ["employee", "month", "day"])
def test_it_draws_zeros_one_item_and_none(people, grouping):
    assert card(people.zhang, groupBy=grouping).select("[role=img]")
    assert card(people.zhang, groupBy=grouping, moreThan=0).texts(".empty") == ["Nothing matches."]


def test_it_shows_today_the_month_and_the_year(people, office):
    today, month, trend = map(Reader(people.manager).get, PARTS)
    assert today.texts(".figures b") == ["3", "1", "0", "0", "0"]
    totals = call(people.manager, "attendanceReport")["totals"]
    assert month.texts("h3 b") == [str(totals[name]) for name in overview._EXCEPTIONS]
    assert "王芳" not in str(month)
    assert trend.texts("tbody th")[::11] == ["2025-04", "2026-03"]


def test_it_waits_to_be_asked_for_a_slow_trend(people, monkeypatch):
    monkeypatch.setattr(overview, "_MOST_UNASKED_PERSON_DAYS", 1000)
    reader = Reader(people.hr)
    asked = [{}, {"wait": "yes"}, {"department": "销售部"}]
    assert [bool(reader.get(PARTS[2], **query).select(".line-chart")) for query in asked] == [False, True, True]


def test_it_is_for_hr_and_managers_over_their_own_people(people):
    employee, manager = Reader(people.zhang), Reader(people.manager)
    assert {employee.get(path).status for path in ["/overview/", *PARTS]} == {403}
    assert {manager.get(path, department="销售部").status for path in PARTS} == {403}
    assert [len(each.get("/rooms/").select("[href='/overview/']")) for each in (employee, manager)] == [0, 1]
