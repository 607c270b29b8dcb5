from datetime import date, datetime
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.attendance.helpers import MONDAY, adjust, ask, refused
from tests.pages import tour
from tests.support.clients.mcp import bearer
from tests.support.people import call, hire


@pytest.fixture(autouse=True)
def _balances(people):
    """Days left: 李四 8, 张三 6.5, 王芳 4, the others 5. 王芳 has 16 hours in lieu."""
    adjust(people.li, 3, expires="2026-12-31")
    adjust(people.zhang, 1.5)
    ask(people.wang, "annual", MONDAY)
    adjust(people.wang, 16, "inLieu")


def found(user, **arguments):
    return call(user, "getLeaveBalance", everyone=True, **arguments)


def lefts(result):
    return [(each["name"], each["left"], each["unit"]) for each in result["items"]]


def rows(client, user, url):
    response = client.get(url, headers=bearer(user))
    return list(load_workbook(BytesIO(response.content)).active.iter_rows())


def test_it_ranks_everyone_before_it_pages(people):
    result = found(people.hr, type="年假", mostLeftFirst=True, limit=2, offset=1)
    assert (lefts(result), result["total"], result["warnings"]) == ([("张三", 6.5, "days"), ("刘敏", 5, "days")], 5, [])


def test_it_keeps_those_with_at_least_so_much_left_after_pending_leave(people):
    assert [found(people.hr, type="annual", atLeast=least)["total"] for least in (4, 5, 6.5, 6.51, 9)] == [
        5,
        4,
        2,
        1,
        0,
    ]
    assert lefts(found(people.hr, type="调休", atLeast=1)) == [("王芳", 16, "hours")]


def test_it_never_ranks_hours_among_days(people):
    result = found(people.hr, atLeast=6, mostLeftFirst=True)
    assert lefts(result) == [("李四", 8, "days"), ("张三", 6.5, "days"), ("王芳", 16, "hours")]
    assert "in its own days or hours" in result["warnings"][0]


def test_it_pages_one_type(people):
    result = found(people.hr, type="inLieu", offset=4)
    assert (lefts(result), result["total"]) == ([("王芳", 16, "hours")], 5)


@pytest.mark.parametrize("type", ["sick", "overtime", "nothing"])
def test_it_refuses_a_type_without_a_balance(people, type):
    with refused("Those that do: annual"):
        found(people.hr, type=type)


def test_it_downloads_every_row_of_the_answer(people, client):
    url = found(people.hr, type="annual", atLeast=6, mostLeftFirst=True, limit=1)["downloadUrl"]
    assert [[cell.value for cell in row] for row in rows(client, people.hr, url)[1:]] == [
        ["E10087", "李四", "研发部", 2026, "Annual leave", "days", 8, 0, 0, 8, 3, datetime(2026, 12, 31)],
        ["E10086", "张三", "研发部", 2026, "Annual leave", "days", 6.5, 0, 0, 6.5, None, None],
    ]


def test_it_gives_whoever_follows_a_link_only_what_they_may_see(people, client):
    url = found(people.hr, type="annual")["downloadUrl"]
    names = [[row[1].value for row in rows(client, user, url)[1:]] for user in (people.manager, people.wang)]
    assert names == [["陈明", "张三", "李四"], ["王芳"]]
    for named in ({"employeeId": "E10086"}, {"department": "研发部"}):
        theirs = call(people.hr, "getLeaveBalance", **named)["downloadUrl"]
        assert client.get(theirs, headers=bearer(people.wang)).status_code == 403
    assert client.get(url).status_code in (302, 401)


def test_it_keeps_text_as_text(people, client):
    hire("007", "=1+1", hire_date=date(2020, 1, 1))
    code, name, *_rest = rows(client, people.hr, found(people.hr)["downloadUrl"])[1]
    assert [(cell.value, cell.data_type) for cell in (code, name)] == [("007", "s"), ("=1+1", "s")]


@pytest.mark.parametrize("query", ["year=1", "atLeast=nan", "type=sick", "department=%00"])
def test_it_refuses_a_bad_link(hr, query):
    assert hr.get(f"/requests/balances.xlsx?{query}").status_code == 400


def test_its_card_names_the_filter_and_offers_the_download(people):
    card = tour.card("getLeaveBalance", found(people.hr, type="annual", atLeast=6, mostLeftFirst=True))
    assert [each.text for each in card.select(".dotted span")] == ["At least 6 left", "Most left first"]
    assert card.select_one("a[download]")["href"].startswith("/requests/balances.xlsx?")
    assert "Nobody has that much left" in tour.card("getLeaveBalance", found(people.hr, atLeast=99)).text
