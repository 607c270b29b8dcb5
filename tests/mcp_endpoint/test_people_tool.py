from datetime import date

import pytest

from officeportal.core.errors import PortalError
from tests.support.people import call, hire


def test_it_lets_anyone_look_up_a_colleague(people):
    assert call(people.wang, "findEmployees", query="e10086") == {
        "items": [{"employeeId": "E10086", "name": "张三", "department": "研发部"}],
        "total": 1,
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
