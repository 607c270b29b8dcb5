from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from officeportal.core.errors import PortalError
from tests.pages import tour
from tests.support.attendance import amend
from tests.support.people import call, hire


def test_it_lets_anyone_look_up_a_colleague(people):
    amend(people.zhang, position="工程师")
    person = {"employeeId": "E10086", "name": "张三", "department": "研发部", "position": "工程师"}
    assert call(people.wang, "findEmployees", query="e10086") == {
        "items": [person | {"manager": "陈明", "managerId": "E10002"}],
        "total": 1,
        "warnings": [],
    }


def test_it_includes_sub_departments_and_pages(people):
    hire("E10090", "赵六", "研发部/后端组")
    hire("E10091", "钱七", "研发部门外")
    page = call(people.li, "findEmployees", department="研发部", limit=2, offset=2)
    assert ([item["employeeId"] for item in page["items"]], page["total"]) == (["E10087", "E10090"], 4)


def test_it_shows_leavers_to_hr_only(people):
    hire("E9", "孙八", end_date=date(2021, 1, 1))
    assert [call(user, "findEmployees", query="孙八")["total"] for user in (people.hr, people.li)] == [1, 0]


def test_it_refuses_an_unknown_argument(people):
    with pytest.raises(PortalError, match=r"name: Unknown argument\. The arguments are: query, department"):
        call(people.li, "findEmployees", name="张三")


@pytest.fixture
def careers(people, time_machine):
    """On 2026-06-15. All but 吴十 are under 陈明."""
    time_machine.move_to(date(2026, 6, 15))
    hire("N1", "赵六", "研发部", people.manager, hire_date=date(2026, 3, 31), probation_end=date(2026, 6, 30))
    hire("N2", "吴十", "销售部", hire_date=date(2026, 3, 1), probation_end=date(2026, 6, 1))
    quit = {"hire_date": date(2026, 4, 1), "end_date": date(2026, 5, 8), "probation_end": date(2026, 6, 30)}
    hire("N3", "孙八", "研发部", people.manager, **quit)
    back = hire("N4", "周九", "研发部", people.manager, hire_date=date(2024, 3, 4), end_date=date(2025, 5, 30))
    amend(back, hire_date=date(2026, 3, 9))
    hire("N5", "郑新", "研发部", people.manager, hire_date=date(2026, 7, 1))


def names(user, **arguments):
    return [each["name"] for each in call(user, "findEmployees", query="N", **arguments)["items"]]


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ({"hiredIn": "2026-03"}, ["赵六", "吴十", "周九"]),
        ({"hiredIn": "2024-03"}, ["周九"]),
        ({"hiredIn": "2026-03", "department": "销售部"}, ["吴十"]),
        ({"leftIn": "2026-05"}, ["孙八"]),
        ({"leftIn": "2025-05"}, ["周九"]),
        ({"hiredIn": "2026-03", "leftIn": "2026-05"}, []),
        ({"probationEndsIn": "2026-06"}, ["赵六", "吴十"]),
        ({"employedOn": "2025-05-30"}, ["周九"]),
        ({"employedOn": "2025-05-31"}, []),
        ({"employedOn": "2026-05-08"}, ["赵六", "吴十", "孙八", "周九"]),
    ],
)
def test_it_searches_by_the_dates_of_employment(people, careers, search, expected):
    assert names(people.hr, **search) == expected
    if "department" not in search:
        assert names(people.manager, **search) == [name for name in expected if name != "吴十"]
    with pytest.raises(PortalError, match="Only HR and managers"):
        names(people.li, **search)


def test_it_tells_a_manager_whom_a_search_leaves_out(people, careers):
    warnings = [call(user, "findEmployees", hiredIn="2026-03")["warnings"] for user in (people.manager, people.hr)]
    assert list(map(len, warnings)) == [1, 0]
    with pytest.raises(PortalError, match="anyone in “销售部”"):
        names(people.manager, hiredIn="2026-03", department="销售部")


def test_it_tells_anyone_who_is_employed_today(people, careers):
    assert names(people.li, employedOn="2026-06-15") == ["赵六", "吴十", "周九"]


def test_it_gives_only_the_date_that_was_searched_by(people, careers):
    result = call(people.hr, "findEmployees", leftIn="2025-05")
    assert (result["items"][0]["lastDay"], "hireDate" in result["items"][0]) == ("2025-05-30", False)
    text = tour.card("findEmployees", result).text
    assert "Last day 2025-05-30" in text
    assert "Reports to 陈明" in text


def test_it_goes_by_the_department_of_the_date(people, careers):
    call(people.hr, "saveEmployee", employeeId="N1", department="销售部", effectiveDate="2026-06-01")
    before = call(people.hr, "findEmployees", query="赵六", department="研发部", employedOn="2026-05-31")
    assert [each["department"] for each in before["items"]] == ["研发部"]
    assert names(people.hr, department="销售部", employedOn="2026-05-31") == ["吴十"]
    assert names(people.hr, department="销售部", employedOn="2026-06-01") == ["赵六", "吴十"]


def test_it_names_a_manager_who_has_left_to_hr_only(people):
    amend(people.manager, end_date=date(2021, 1, 1))
    managers = [call(user, "findEmployees", query="张三")["items"][0]["manager"] for user in (people.hr, people.wang)]
    assert managers == ["陈明", None]


@pytest.mark.parametrize("search", [{}, {"hiredIn": "2020-01"}, {"employedOn": "2021-01-01", "department": "研发部"}])
def test_it_takes_no_more_queries_for_more_people(people, search):
    def queries():
        with CaptureQueriesContext(connection) as made:
            call(people.hr, "findEmployees", **search)
        return len(made)

    queries()
    few = queries()
    for number in range(3):
        hire(f"N{number}", "新人", "研发部", people.li)
    assert queries() == few
